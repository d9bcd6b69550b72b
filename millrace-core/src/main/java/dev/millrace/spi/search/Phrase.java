package dev.millrace.spi.search;

import java.util.List;

/**
 * Words that must stand side by side, in this order, in one of some slots.
 *
 * @param words at least one, spelled as in an {@link IndexEntry}
 * @param typed the text that they were read from
 */
public record Phrase(List<String> words, List<String> slots, String typed) {}
