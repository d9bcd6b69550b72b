package dev.millrace.spi.search;

import dev.millrace.failure.Code;
import dev.millrace.index.Language;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.view.SearchOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the words of a text are in one index: by its layout, its language and its synonyms. It is immutable. */
public final class Vocabulary {
    private final int layoutVersion;
    private final @Nullable Stemmer stemmer;

    /** By the stems of the word or phrase that they stand for. */
    private final Map<List<String>, List<Synonym>> synonyms = new HashMap<>();

    private final int longestSynonym;

    /** A word or phrase of a group of synonyms. */
    public record Synonym(String typed, List<Word> words) {}

    Vocabulary(int layoutVersion, SearchOptions options) {
        this.layoutVersion = layoutVersion;
        Language language = options.language();
        this.stemmer = language == null ? null : Stemmer.of(language);
        for (List<String> group : options.synonyms()) {
            List<Synonym> all = group.stream()
                    .map(typed -> new Synonym(typed, words(typed)))
                    .toList();
            for (Synonym one : all) {
                if (one.words().isEmpty()) {
                    throw Code.INVALID_CONFIGURATION.failure("the synonym \"" + Spelling.shorten(one.typed(), 40)
                            + "\" has no word, so nothing could match it; remove it");
                }
                List<Synonym> others = synonyms.computeIfAbsent(stems(one.words()), any -> new ArrayList<>());
                all.stream().filter(other -> !other.equals(one)).forEach(others::add);
            }
        }
        longestSynonym = synonyms.keySet().stream().mapToInt(List::size).max().orElse(0);
    }

    /** Returns the words of a text, in order. */
    public List<Word> words(String text) {
        var words = new ArrayList<Word>();
        read(text, words::add);
        return words;
    }

    /** Passes on what is indexed for a value, in order: the name of a slot, and a word whose text that slot holds. */
    public void index(String value, WordSlot slot, BiConsumer<String, Word> receiver) {
        var joiner = new WordJoiner(value);
        String stems = slot.stems();
        read(value, word -> {
            receiver.accept(slot.words(), word);
            if (stems != null && !word.stem().isEmpty()) {
                receiver.accept(stems, new Word(word.stem(), word.stem(), word.from(), word.to(), word.kind()));
            }
            if (layoutVersion > 1) {
                joiner.add(word);
            }
        });
        joiner.finish().forEach(word -> receiver.accept(slot.words(), word));
    }

    boolean isStopWord(String text, Word word) {
        return stemmer != null && (word.stem().isEmpty() || stemmer.isStopWord(text, word));
    }

    List<Synonym> synonymsOf(List<Word> words) {
        return synonyms.getOrDefault(stems(words), List.of());
    }

    /** Returns the most words that a synonym has. */
    int longestSynonym() {
        return longestSynonym;
    }

    private void read(String text, Consumer<Word> receiver) {
        Stemmer language = stemmer;
        Consumer<Word> stemming = language == null ? receiver : word -> receiver.accept(language.stem(text, word));
        if (layoutVersion == 1) {
            LayoutOneWords.read(text, stemming);
        } else {
            Words.read(text, stemming);
        }
    }

    private static List<String> stems(List<Word> words) {
        return words.stream()
                .map(word -> word.stem().isEmpty() ? word.text() : word.stem())
                .toList();
    }
}
