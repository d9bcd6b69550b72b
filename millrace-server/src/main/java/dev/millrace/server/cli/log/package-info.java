/** The commands that write, read, import and back up the log. */
@NullMarked
package dev.millrace.server.cli.log;

import org.jspecify.annotations.NullMarked;
