package dev.millrace.log;

/**
 * The answer to an append.
 *
 * @param version of its last event
 * @param position of its last event; give it to a view's {@code after} to read this write
 * @param appended how many of its events were new
 */
public record Appended(Version version, Position position, int appended) {}
