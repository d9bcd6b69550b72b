/** Declared fields, and the one query model that the grid and the search index both answer. */
@NullMarked
package dev.millrace.query;

import org.jspecify.annotations.NullMarked;
