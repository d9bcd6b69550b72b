/** How a member listens, finds the others and authenticates them. Not for applications. */
@NullMarked
package dev.millrace.hazelcast.network;

import org.jspecify.annotations.NullMarked;
