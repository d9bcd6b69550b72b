/** Versioned messages that arrive out of order, indexed into Elasticsearch. */
@NullMarked
package dev.millrace.examples.messages;

import org.jspecify.annotations.NullMarked;
