/** The requests between members: how they are sent, serialized and served. Not for applications. */
@NullMarked
package dev.millrace.hazelcast.request;

import org.jspecify.annotations.NullMarked;
