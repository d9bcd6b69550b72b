package dev.millrace.hazelcast.request;

import dev.millrace.hazelcast.storage.PackedEntry;

/** An entry with its key, as requests and answers carry it. */
record KeyedEntry(String key, PackedEntry entry) {}
