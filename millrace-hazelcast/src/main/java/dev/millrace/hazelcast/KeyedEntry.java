package dev.millrace.hazelcast;

/** An entry with its key, as requests and answers carry it. */
record KeyedEntry(String key, StoredEntry entry) {}
