/** The commands that follow and operate sources. */
@NullMarked
package dev.millrace.server.cli.source;

import org.jspecify.annotations.NullMarked;
