/**
 * The contract of the in-memory grid, and the rules by which each of its partitions knows its own progress.
 *
 * <p>It is for Millrace's own modules, and may change in any release.
 */
@NullMarked
package dev.millrace.grid;

import org.jspecify.annotations.NullMarked;
