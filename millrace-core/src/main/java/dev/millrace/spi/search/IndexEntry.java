package dev.millrace.spi.search;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What is indexed for one document beside its key, by the slots of a {@link IndexLayout}. A slot with nothing in it is absent.
 *
 * @param terms each is indexed whole, for filtering and sorting by its UTF-8 bytes, of which it has at most 32,000
 * @param words each is split at its spaces and indexed with positions
 */
public record IndexEntry(Map<String, List<String>> terms, Map<String, String> words) {
    /** Returns whether every phrase stands in one of its slots. */
    public boolean holdsAll(List<Phrase> phrases) {
        var padded = new HashMap<String, String>();
        words.forEach((slot, text) -> padded.put(slot, " " + text + " "));
        return phrases.stream().allMatch(phrase -> {
            String sought = " " + String.join(" ", phrase.words()) + " ";
            return phrase.slots().stream()
                    .anyMatch(slot -> padded.getOrDefault(slot, "").contains(sought));
        });
    }
}
