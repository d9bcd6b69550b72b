/** Named, durable subscriptions to the log, shared among members. */
@NullMarked
package dev.millrace.consumer;

import org.jspecify.annotations.NullMarked;
