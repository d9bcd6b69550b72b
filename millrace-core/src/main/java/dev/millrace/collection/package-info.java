/** Documents that are written directly rather than folded, shared by all sites, and mirrored in each site's grid. */
@NullMarked
package dev.millrace.collection;

import org.jspecify.annotations.NullMarked;
