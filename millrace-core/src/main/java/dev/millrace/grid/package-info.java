/** The contract of the in-memory grid, and the rules by which each of its partitions knows its own progress. */
@NullMarked
package dev.millrace.grid;

import org.jspecify.annotations.NullMarked;
