/** A view's record in the catalog: its generations, and every change that they can undergo. */
@NullMarked
package dev.millrace.internal.view.catalog;

import org.jspecify.annotations.NullMarked;
