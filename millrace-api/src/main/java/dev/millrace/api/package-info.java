/** The interface that every way of reaching Millrace shares. */
@NullMarked
package dev.millrace.api;

import org.jspecify.annotations.NullMarked;
