/** Requests to erase, purges and retention. */
@NullMarked
package dev.millrace.internal.removal;

import org.jspecify.annotations.NullMarked;
