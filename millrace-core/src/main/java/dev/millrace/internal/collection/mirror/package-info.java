/** Keeps a collection's grid map in step with its store. */
@NullMarked
package dev.millrace.internal.collection.mirror;

import org.jspecify.annotations.NullMarked;
