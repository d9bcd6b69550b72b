/** Sends calls to a server's members, within time limits, and again where that is safe. */
@NullMarked
package dev.millrace.internal.http;

import org.jspecify.annotations.NullMarked;
