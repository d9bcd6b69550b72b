/** Members, groups and the 256 partitions that they share. */
@NullMarked
package dev.millrace.cluster;

import org.jspecify.annotations.NullMarked;
