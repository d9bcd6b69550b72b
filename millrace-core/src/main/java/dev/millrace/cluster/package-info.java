/** Members, groups and the 256 partitions that they share. Begin at {@link dev.millrace.cluster.Cluster}. */
@NullMarked
package dev.millrace.cluster;

import org.jspecify.annotations.NullMarked;
