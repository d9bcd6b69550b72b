/** Compares a generation's copies with a replay of the log, and repairs them. */
@NullMarked
package dev.millrace.internal.view.verify;

import org.jspecify.annotations.NullMarked;
