/** The command that operates consumers. */
@NullMarked
package dev.millrace.server.cli.consumer;

import org.jspecify.annotations.NullMarked;
