/**
 * Members, groups and the 256 partitions that they share.
 *
 * <p>Applications begin at {@link dev.millrace.cluster.Cluster}. {@link dev.millrace.cluster.ClusterSettings},
 * {@link dev.millrace.cluster.Groups}, {@link dev.millrace.cluster.Membership} and {@link dev.millrace.cluster.Roster}
 * are for Millrace's own modules.
 */
@NullMarked
package dev.millrace.cluster;

import org.jspecify.annotations.NullMarked;
