/** Deciding: load state from events, and append what follows from it only if that state still holds. */
@NullMarked
package dev.millrace.command;

import org.jspecify.annotations.NullMarked;
