package dev.millrace.internal.search;

import dev.millrace.index.Highlight;
import dev.millrace.index.Highlight.Mark;
import dev.millrace.json.Json;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.TextMatcher;
import dev.millrace.spi.search.TextQuery;
import dev.millrace.spi.search.Word;
import dev.millrace.spi.search.WordSlot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the words of a search in the documents that it has found, by the same rules as the index. For one thread. */
final class Highlighter {
    private static final int HIGHLIGHTS_A_FIELD = 10;
    private static final int STRETCH_WORDS = 4_096;
    private static final int FINDINGS_A_VALUE = 50_000;

    private final IndexLayout layout;
    private final TextMatcher matcher = new TextMatcher();
    private final Map<String, List<TextQuery.Leaf>> bySlot;
    private final int longestPhrase;

    /** A test, and the words of a value that passed it. */
    private record Finding(TextQuery.Leaf leaf, Word first, Word last) {}

    Highlighter(IndexLayout layout, TextQuery words) {
        this.layout = layout;
        this.longestPhrase =
                words.leaves().mapToInt(TextQuery.Leaf::length).max().orElse(0);
        this.bySlot = words.leaves().distinct().collect(Collectors.groupingBy(TextQuery.Leaf::slot));
    }

    Map<String, List<Highlight>> highlights(Json document) {
        var highlights = new LinkedHashMap<String, List<Highlight>>();
        layout.readTexts(document, (field, value, slot) -> {
            int room = HIGHLIGHTS_A_FIELD
                    - highlights.getOrDefault(field, List.of()).size();
            List<Mark> marks = room == 0 ? List.of() : merge(find(value, slot));
            if (!marks.isEmpty()) {
                Passages.of(value, marks).stream()
                        .limit(room)
                        .forEach(highlights.computeIfAbsent(field, any -> new ArrayList<>())::add);
            }
        });
        return highlights;
    }

    /** Returns, for each word that was taken for a typo, the words that these hits have in its place. One that begins a word of theirs is no typo. */
    Map<String, List<String>> corrections(List<Match> hits) {
        var corrections = new TreeMap<String, Set<String>>();
        Set<String> beginnings = new HashSet<>();
        for (Match hit : hits) {
            layout.readTexts(hit.document(), (field, value, slot) -> {
                List<Finding> found = find(value, slot);

                for (Finding each : found) {
                    if (each.leaf() instanceof TextQuery.Prefix prefix) {
                        beginnings.add(plain(prefix.start()));
                    } else if (each.leaf() instanceof TextQuery.Near near) {
                        corrections
                                .computeIfAbsent(plain(near.word()), any -> new TreeSet<>())
                                .add(plain(each.first().text()));
                    }
                }
            });
        }
        corrections.keySet().removeAll(beginnings);
        var lists = new LinkedHashMap<String, List<String>>();
        corrections.forEach((typed, words) -> lists.put(typed, List.copyOf(words)));
        return lists;
    }

    /** A long value is gone through in stretches, which overlap by as much as a phrase needs. */
    private List<Finding> find(String value, WordSlot slot) {
        var found = new ArrayList<Finding>();
        if (bySlot.containsKey(slot.words())) {
            var stretches = new TreeMap<String, List<Word>>();
            layout.vocabulary().index(value, slot, (name, word) -> {
                List<Word> stretch = stretches.computeIfAbsent(name, any -> new ArrayList<>());
                stretch.add(word);
                if (stretch.size() == STRETCH_WORDS + longestPhrase) {
                    findIn(name, stretch, found);
                    stretch.subList(0, STRETCH_WORDS).clear();
                }
            });
            stretches.forEach((name, stretch) -> findIn(name, stretch, found));
        }
        return found;
    }

    private void findIn(String slot, List<Word> words, List<Finding> found) {
        List<String> texts = words.stream().map(Word::text).toList();
        for (TextQuery.Leaf leaf : bySlot.getOrDefault(slot, List.of())) {
            matcher.starts(leaf, texts)
                    .limit(FINDINGS_A_VALUE - found.size())
                    .forEach(at -> found.add(new Finding(leaf, words.get(at), words.get(at + leaf.length() - 1))));
        }
    }

    /** A word that is run together of others is marked for its beginning only if the first of those is not. */
    private static List<Mark> merge(List<Finding> found) {
        Set<Integer> starts = found.stream()
                .filter(each -> !isJoined(each))
                .map(each -> each.first().from())
                .collect(Collectors.toSet());
        var marks = new ArrayList<Mark>();
        found.stream()
                .filter(each -> !(isJoined(each)
                        && each.leaf() instanceof TextQuery.Prefix
                        && starts.contains(each.first().from())))
                .sorted(Comparator.comparingInt(each -> each.first().from()))
                .forEach(each -> {
                    Mark before = marks.isEmpty() ? null : marks.get(marks.size() - 1);
                    if (before != null && each.first().from() <= before.to()) {
                        marks.set(
                                marks.size() - 1,
                                new Mark(
                                        before.from(),
                                        Math.max(before.to(), each.last().to())));
                    } else {
                        marks.add(new Mark(each.first().from(), each.last().to()));
                    }
                });
        return marks;
    }

    private static boolean isJoined(Finding finding) {
        return finding.first().text().startsWith(Word.JOINED);
    }

    private static String plain(String word) {
        return word.startsWith(Word.JOINED) ? word.substring(Word.JOINED.length()) : word;
    }
}
