package dev.millrace.internal.definition;

/** Marks a fold whose document depends on the key's last event alone, so that retention by count does not change it. */
public interface LastEventFold {}
