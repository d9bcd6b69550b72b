/** For back ends: the contract of a search index, and the rules that all indexes share. */
@NullMarked
package dev.millrace.spi.search;

import org.jspecify.annotations.NullMarked;
