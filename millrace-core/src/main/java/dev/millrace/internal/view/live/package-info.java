/** Keeps the pages of live queries and searches current. */
@NullMarked
package dev.millrace.internal.view.live;

import org.jspecify.annotations.NullMarked;
