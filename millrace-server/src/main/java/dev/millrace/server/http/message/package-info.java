/** What a route is written with: requests, replies, errors and limits. */
@NullMarked
package dev.millrace.server.http.message;

import org.jspecify.annotations.NullMarked;
