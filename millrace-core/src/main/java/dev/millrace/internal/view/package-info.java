/** Assembles and runs a member's work on views. */
@NullMarked
package dev.millrace.internal.view;

import org.jspecify.annotations.NullMarked;
