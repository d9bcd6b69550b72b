/** Runs commands and loads entities, on any {@link dev.millrace.log.Log}. */
@NullMarked
package dev.millrace.internal.command;

import org.jspecify.annotations.NullMarked;
