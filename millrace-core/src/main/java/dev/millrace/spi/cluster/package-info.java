/** For back ends: the contract of the engine beneath a cluster. */
@NullMarked
package dev.millrace.spi.cluster;

import org.jspecify.annotations.NullMarked;
