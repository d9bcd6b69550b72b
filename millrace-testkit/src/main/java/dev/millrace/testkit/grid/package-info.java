/** The suite that every grid must pass. */
@NullMarked
package dev.millrace.testkit.grid;

import org.jspecify.annotations.NullMarked;
