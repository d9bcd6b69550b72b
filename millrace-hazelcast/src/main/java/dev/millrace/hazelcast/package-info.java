/** The cluster's membership and the grid, on Hazelcast. Applications reach both through {@code Cluster}. */
@NullMarked
package dev.millrace.hazelcast;

import org.jspecify.annotations.NullMarked;
