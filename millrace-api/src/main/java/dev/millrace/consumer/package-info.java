/** Named, durable subscriptions to the log. */
@NullMarked
package dev.millrace.consumer;

import org.jspecify.annotations.NullMarked;
