/** Views as applications define, read and operate them. Begin at {@link dev.millrace.view.View}. */
@NullMarked
package dev.millrace.view;

import org.jspecify.annotations.NullMarked;
