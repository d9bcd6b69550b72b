/** The contract of a source: what Millrace needs of a database in order to follow it. */
@NullMarked
package dev.millrace.spi.source;

import org.jspecify.annotations.NullMarked;
