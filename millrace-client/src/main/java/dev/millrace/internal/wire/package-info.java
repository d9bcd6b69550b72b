/** The JSON forms that the server writes and the client reads. */
@NullMarked
package dev.millrace.internal.wire;

import org.jspecify.annotations.NullMarked;
