/** The limits and naming rules that hold on every back end. */
@NullMarked
package dev.millrace.limit;

import org.jspecify.annotations.NullMarked;
