/** The routes of the HTTP API. */
@NullMarked
package dev.millrace.server.http.route;

import org.jspecify.annotations.NullMarked;
