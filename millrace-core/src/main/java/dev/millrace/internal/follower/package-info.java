/** The one loop that follows the log, for folds, indexes and consumers, and its checkpoints. */
@NullMarked
package dev.millrace.internal.follower;

import org.jspecify.annotations.NullMarked;
