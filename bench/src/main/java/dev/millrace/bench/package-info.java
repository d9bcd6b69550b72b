/** The benchmark. Each suite runs in a JVM of its own, and measures its two sides in turn. */
@NullMarked
package dev.millrace.bench;

import org.jspecify.annotations.NullMarked;
