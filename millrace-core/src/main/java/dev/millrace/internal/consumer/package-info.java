/** Runs consumers, and retries the streams on which they fail. */
@NullMarked
package dev.millrace.internal.consumer;

import org.jspecify.annotations.NullMarked;
