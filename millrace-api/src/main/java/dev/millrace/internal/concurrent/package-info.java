/** Waiting, back-off and lazy values. */
@NullMarked
package dev.millrace.internal.concurrent;

import org.jspecify.annotations.NullMarked;
