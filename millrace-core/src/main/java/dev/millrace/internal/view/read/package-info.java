/** Sends a read to the right generation, and waits until that is fresh enough. */
@NullMarked
package dev.millrace.internal.view.read;

import org.jspecify.annotations.NullMarked;
