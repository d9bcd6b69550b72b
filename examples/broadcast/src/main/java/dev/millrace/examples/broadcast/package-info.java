/** Instances that all hear a broadcast, and each handle only their share. */
@NullMarked
package dev.millrace.examples.broadcast;

import org.jspecify.annotations.NullMarked;
