/** What all commands share: options, failures and output to a terminal. */
@NullMarked
package dev.millrace.server.cli.base;

import org.jspecify.annotations.NullMarked;
