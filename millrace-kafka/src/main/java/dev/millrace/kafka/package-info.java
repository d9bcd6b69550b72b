/** Follows Kafka topics into the log. */
@NullMarked
package dev.millrace.kafka;

import org.jspecify.annotations.NullMarked;
