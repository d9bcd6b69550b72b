package dev.millrace.hazelcast.request;

import org.jspecify.annotations.Nullable;

/** A value on its way to another member. Hazelcast picks serializers by class, so all travel in this one. */
record Message(@Nullable Object content) {}
