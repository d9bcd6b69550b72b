/**
 * The contract of the search index, and the rules that its back ends share.
 *
 * <p>It is for back ends. Applications meet only {@link dev.millrace.index.Hits}.
 */
@NullMarked
package dev.millrace.index;

import org.jspecify.annotations.NullMarked;
