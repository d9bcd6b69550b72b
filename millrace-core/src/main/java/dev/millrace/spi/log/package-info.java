/** For back ends: the contract of a log's store. */
@NullMarked
package dev.millrace.spi.log;

import org.jspecify.annotations.NullMarked;
