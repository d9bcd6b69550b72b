/** Views as applications define, read and operate them. */
@NullMarked
package dev.millrace.view;

import org.jspecify.annotations.NullMarked;
