/** Decides which views and collections the grid holds within its memory. */
@NullMarked
package dev.millrace.internal.grid;

import org.jspecify.annotations.NullMarked;
