/** The event log. Begin at {@link dev.millrace.log.Log}. */
@NullMarked
package dev.millrace.log;

import org.jspecify.annotations.NullMarked;
