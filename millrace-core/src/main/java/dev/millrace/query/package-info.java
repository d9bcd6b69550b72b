/**
 * Declared fields, and the one query model that the grid and the search index both answer.
 *
 * <p>Applications use {@link dev.millrace.query.Field}, {@link dev.millrace.query.Query},
 * {@link dev.millrace.query.Documents}, {@link dev.millrace.query.Keyed} and {@link dev.millrace.query.Rows}. The other
 * public types are for back ends and Millrace's own modules.
 */
@NullMarked
package dev.millrace.query;

import org.jspecify.annotations.NullMarked;
