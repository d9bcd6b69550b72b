/** Runs blocking calls for callers that must not block. */
@NullMarked
package dev.millrace.internal.async;

import org.jspecify.annotations.NullMarked;
