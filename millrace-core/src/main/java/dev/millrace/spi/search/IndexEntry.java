package dev.millrace.spi.search;

import java.util.List;
import java.util.Map;

/**
 * What is indexed for one document beside its key, by the slots of a {@link IndexLayout}. A slot with nothing in it is absent.
 *
 * @param terms each is indexed whole, for filtering and sorting by its UTF-8 bytes, of which it has at most 32,000
 * @param words each is split at its spaces and indexed with positions
 */
public record IndexEntry(Map<String, List<String>> terms, Map<String, String> words) {}
