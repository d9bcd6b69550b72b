/** The search index that runs inside the process, on Lucene. */
@NullMarked
package dev.millrace.lucene;

import org.jspecify.annotations.NullMarked;
