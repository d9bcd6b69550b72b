/** Runs views: their catalog, the work on each generation, switches, reads and verification. */
@NullMarked
package dev.millrace.generation;

import org.jspecify.annotations.NullMarked;
