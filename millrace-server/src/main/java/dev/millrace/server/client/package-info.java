/** The HTTP client that the command line talks to a server with. */
@NullMarked
package dev.millrace.server.client;

import org.jspecify.annotations.NullMarked;
