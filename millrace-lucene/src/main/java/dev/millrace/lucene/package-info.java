/**
 * The search index that runs inside the process, on Lucene.
 *
 * <p>Applications name none of its types: it serves the address {@code embedded}.
 */
@NullMarked
package dev.millrace.lucene;

import org.jspecify.annotations.NullMarked;
