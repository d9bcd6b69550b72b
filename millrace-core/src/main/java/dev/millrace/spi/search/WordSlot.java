package dev.millrace.spi.search;

import org.jspecify.annotations.Nullable;

/**
 * Where an index has the words of some fields.
 *
 * @param words the name of the slot that has them as they are written
 * @param stems that of the slot with their stems; null without a language
 */
public record WordSlot(String words, @Nullable String stems, float weight) {}
