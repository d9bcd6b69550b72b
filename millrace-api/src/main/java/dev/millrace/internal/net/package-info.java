/** Addresses of HTTP servers. */
@NullMarked
package dev.millrace.internal.net;

import org.jspecify.annotations.NullMarked;
