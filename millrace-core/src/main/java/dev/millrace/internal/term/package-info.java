/** What SQL computes from a row: typed terms, their functions and their evaluation. */
@NullMarked
package dev.millrace.internal.term;

import org.jspecify.annotations.NullMarked;
