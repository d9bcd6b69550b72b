/**
 * How back ends are found and opened.
 *
 * <p>Applications only pass an {@link dev.millrace.backend.Opener} to the builder. The rest is for back ends.
 */
@NullMarked
package dev.millrace.backend;

import org.jspecify.annotations.NullMarked;
