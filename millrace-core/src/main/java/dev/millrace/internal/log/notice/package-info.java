/** What the log says of itself: which events are erased, and how far retention has shortened it. */
@NullMarked
package dev.millrace.internal.log.notice;

import org.jspecify.annotations.NullMarked;
