/** Runs a search as lookups in an index, in the same way on every back end. */
@NullMarked
package dev.millrace.internal.search;

import org.jspecify.annotations.NullMarked;
