/**
 * Runs views: their catalog, the work on each generation, switches, reads and verification.
 *
 * <p>It is for Millrace's own modules, and may change in any release.
 */
@NullMarked
package dev.millrace.generation;

import org.jspecify.annotations.NullMarked;
