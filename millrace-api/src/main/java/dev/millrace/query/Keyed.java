package dev.millrace.query;

/** A document with its key. */
public record Keyed<T>(String key, T document) {}
