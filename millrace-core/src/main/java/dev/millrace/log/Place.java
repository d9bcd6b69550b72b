package dev.millrace.log;

/** Where an event lies in its stream and in the whole log. */
public record Place(Version version, Position position) {}
