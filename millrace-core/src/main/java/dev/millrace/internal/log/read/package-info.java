/** Pages and subscriptions. */
@NullMarked
package dev.millrace.internal.log.read;

import org.jspecify.annotations.NullMarked;
