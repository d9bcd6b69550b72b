/** Finds a cluster's members in an Auto Scaling group. Applications ask for it with {@code Cluster.builder().aws()}. */
@NullMarked
package dev.millrace.aws;

import org.jspecify.annotations.NullMarked;
