/** A generation's copies, and the checks that they still fit the log. */
@NullMarked
package dev.millrace.internal.view.storage;

import org.jspecify.annotations.NullMarked;
