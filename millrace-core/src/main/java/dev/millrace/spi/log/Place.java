package dev.millrace.spi.log;

import dev.millrace.log.Position;
import dev.millrace.log.Version;

/** Where an event lies in its stream and in the whole log. */
public record Place(Version version, Position position) {}
