/** The log's API on top of any store. */
@NullMarked
package dev.millrace.internal.log;

import org.jspecify.annotations.NullMarked;
