/** The entry class, {@link dev.millrace.Millrace}. */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
