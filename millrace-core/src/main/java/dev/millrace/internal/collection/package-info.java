/** Reads and writes collections. */
@NullMarked
package dev.millrace.internal.collection;

import org.jspecify.annotations.NullMarked;
