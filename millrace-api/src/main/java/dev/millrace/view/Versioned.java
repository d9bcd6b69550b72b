package dev.millrace.view;

import dev.millrace.log.Position;

/**
 * A view's document with its place in the log.
 *
 * @param position of the last event that it has taken in
 */
public record Versioned<T>(String key, Revision revision, Position position, T document) {}
