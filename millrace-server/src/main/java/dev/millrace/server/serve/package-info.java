/** The server as a whole: Millrace and its HTTP API, started from a configuration and stopped together. */
@NullMarked
package dev.millrace.server.serve;

import org.jspecify.annotations.NullMarked;
