/**
 * Documents that are written directly rather than folded, shared by all sites, and mirrored in each site's grid.
 *
 * <p>Applications begin at {@link dev.millrace.collection.CollectionDefinition} and
 * {@link dev.millrace.collection.DocumentCollection}. {@link dev.millrace.collection.CollectionEngine} is for
 * Millrace's own modules.
 */
@NullMarked
package dev.millrace.collection;

import org.jspecify.annotations.NullMarked;
