/** For back ends: the one query model that the grid and the search index both answer. */
@NullMarked
package dev.millrace.spi.query;

import org.jspecify.annotations.NullMarked;
