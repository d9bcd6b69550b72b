/** Documents that are written directly. Begin at {@link dev.millrace.collection.DocumentCollection}. */
@NullMarked
package dev.millrace.collection;

import org.jspecify.annotations.NullMarked;
