/** This member's share of the grid: entries, indexes and marks. Not for applications. */
@NullMarked
package dev.millrace.hazelcast.storage;

import org.jspecify.annotations.NullMarked;
