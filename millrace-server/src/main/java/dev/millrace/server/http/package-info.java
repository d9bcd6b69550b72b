/** The HTTP server: Jetty's set-up, access control, and the limits on load. */
@NullMarked
package dev.millrace.server.http;

import org.jspecify.annotations.NullMarked;
