/**
 * The limits and naming rules that hold on every back end.
 *
 * <p>It is for back ends and Millrace's own modules.
 */
@NullMarked
package dev.millrace.limit;

import org.jspecify.annotations.NullMarked;
