/** A view's pure function from events to documents, and the part of its definition that is data. */
@NullMarked
package dev.millrace.internal.view.fold;

import org.jspecify.annotations.NullMarked;
