/** A cache that runs each request once, and replays its response. */
@NullMarked
package dev.millrace.examples.requests;

import org.jspecify.annotations.NullMarked;
