/** Converts between an application's classes and stored events, with aliases and upcasters. */
@NullMarked
package dev.millrace.internal.event;

import org.jspecify.annotations.NullMarked;
