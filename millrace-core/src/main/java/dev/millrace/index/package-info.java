/** The contract of the search index, and the rules that its back ends share. */
@NullMarked
package dev.millrace.index;

import org.jspecify.annotations.NullMarked;
