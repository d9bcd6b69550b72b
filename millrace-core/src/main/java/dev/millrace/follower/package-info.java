/** The one loop that folding, indexing and consumers share, with its checkpoints, pauses and throttles. */
@NullMarked
package dev.millrace.follower;

import org.jspecify.annotations.NullMarked;
