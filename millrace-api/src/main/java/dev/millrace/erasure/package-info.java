/** Erasing events, and letting them expire. */
@NullMarked
package dev.millrace.erasure;

import org.jspecify.annotations.NullMarked;
