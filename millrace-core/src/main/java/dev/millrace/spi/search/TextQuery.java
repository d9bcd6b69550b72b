package dev.millrace.spi.search;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words that a document must have, in the slots of an {@link IndexLayout}, and how it scores for them. */
public sealed interface TextQuery {
    /** Returns what matches every document. Its score means nothing. */
    static TextQuery everything() {
        return new All(List.of());
    }

    default boolean isEverything() {
        return this instanceof All all && all.parts().isEmpty();
    }

    /** Returns the tests of words within this. */
    Stream<Leaf> leaves();

    /** Returns this with its score multiplied. */
    default TextQuery times(float weight) {
        return weight == 1 ? this : new Weighted(this, weight);
    }

    /** Returns what {@link Any} stands for, without a level of nesting that would change nothing. */
    static TextQuery any(List<? extends TextQuery> parts) {
        return parts.size() == 1 ? parts.get(0) : new Any(List.copyOf(parts));
    }

    /** Returns what {@link Best} stands for, likewise. */
    static TextQuery best(List<? extends TextQuery> parts) {
        return parts.size() == 1 ? parts.get(0) : new Best(List.copyOf(parts));
    }

    /** A query of several parts. */
    sealed interface Compound extends TextQuery {
        List<TextQuery> parts();

        @Override
        default Stream<Leaf> leaves() {
            return parts().stream().flatMap(TextQuery::leaves);
        }
    }

    /** Every part matches, and their scores add up. */
    record All(@Override List<TextQuery> parts) implements Compound {}

    /** Some part matches, and the scores of those that do add up. */
    record Any(@Override List<TextQuery> parts) implements Compound {}

    /** Some part matches, and the highest score counts. */
    record Best(@Override List<TextQuery> parts) implements Compound {}

    /** The part matches, and its score is multiplied. */
    record Weighted(TextQuery part, float weight) implements TextQuery {
        @Override
        public Stream<Leaf> leaves() {
            return part.leaves();
        }
    }

    /** The part matches, and every match has this score. */
    record Fixed(TextQuery part, float score) implements TextQuery {
        @Override
        public Stream<Leaf> leaves() {
            return part.leaves();
        }
    }

    /** A test of one slot's words. It takes in all that fit, however many. Only a phrase's own score means anything. */
    sealed interface Leaf extends TextQuery {
        String slot();

        /** Returns how many words a match has. */
        default int length() {
            return 1;
        }

        @Override
        default Stream<Leaf> leaves() {
            return Stream.of(this);
        }
    }

    /**
     * One word, or several side by side in this order. It scores by BM25.
     *
     * @param typed the text that they were read from, for a server that has been told to analyse the field itself; null if
     *     they are derived from other words
     */
    record Phrase(
            @Override String slot,
            List<String> words,
            @Nullable String typed) implements Leaf {
        @Override
        public int length() {
            return words.size();
        }
    }

    /** Any of these words. */
    record OneOf(@Override String slot, List<String> words) implements Leaf {}

    /** A word that begins so. */
    record Prefix(@Override String slot, String start) implements Leaf {}

    /**
     * A word that one or two edits lead to: adding, removing or changing a character, or swapping two neighbours.
     *
     * @param fixed how many characters at its start stay as they are
     */
    record Near(@Override String slot, String word, int edits, int fixed) implements Leaf {}
}
