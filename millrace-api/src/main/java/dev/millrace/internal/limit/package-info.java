/** The limits, and the rules for names, that hold on every back end. */
@NullMarked
package dev.millrace.internal.limit;

import org.jspecify.annotations.NullMarked;
