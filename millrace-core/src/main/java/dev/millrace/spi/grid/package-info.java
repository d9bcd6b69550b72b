/** For back ends: the contract of the in-memory grid. */
@NullMarked
package dev.millrace.spi.grid;

import org.jspecify.annotations.NullMarked;
