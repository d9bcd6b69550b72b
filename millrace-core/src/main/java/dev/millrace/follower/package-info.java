/**
 * The one loop that folding, indexing and consumers share, with its checkpoints, pauses and throttles.
 *
 * <p>It is for Millrace's own modules, and may change in any release.
 */
@NullMarked
package dev.millrace.follower;

import org.jspecify.annotations.NullMarked;
