/** Answers queries by scans of the document store, which they share. */
@NullMarked
package dev.millrace.internal.scan;

import org.jspecify.annotations.NullMarked;
