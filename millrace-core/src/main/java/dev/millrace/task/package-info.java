/** The handle that removes a listener. */
@NullMarked
package dev.millrace.task;

import org.jspecify.annotations.NullMarked;
