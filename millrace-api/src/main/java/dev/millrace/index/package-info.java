/** The results of a search. */
@NullMarked
package dev.millrace.index;

import org.jspecify.annotations.NullMarked;
