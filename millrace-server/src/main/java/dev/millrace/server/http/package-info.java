/** The HTTP API: its routes, who may call them, and how much they take on at once. */
@NullMarked
package dev.millrace.server.http;

import org.jspecify.annotations.NullMarked;
