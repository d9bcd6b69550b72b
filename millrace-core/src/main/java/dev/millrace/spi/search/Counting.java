package dev.millrace.spi.search;

import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.ValueOrder;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/**
 * What a lookup counts among all its matches, exactly, beside their total.
 *
 * @param slots term slots, whose most frequent terms are wanted
 * @param terms how many for each
 * @param isProbe whether the lookup only asks which subsets have a match. Each subset's words then imply the lookup's. An index may
 *     stop counting at 1, and leave out the matches and their total
 */
public record Counting(List<Subset> subsets, List<String> slots, int terms, boolean isProbe) {
    public static final Counting NONE = new Counting(List.of(), List.of(), 0);

    public Counting(List<Subset> subsets, List<String> slots, int terms) {
        this(subsets, slots, terms, false);
    }

    /** The matches that also have some words and pass another filter. */
    public record Subset(TextQuery text, Condition filter) {}

    /** How many matches have a term. */
    public record TermCount(String term, long count) {
        public static final Comparator<TermCount> MOST_FIRST = Comparator.comparingLong(TermCount::count)
                .reversed()
                .thenComparing(TermCount::term, ValueOrder::compare);
    }

    /**
     * The counts, in the order in which they were asked for.
     *
     * @param slots for each, its terms by {@link TermCount#MOST_FIRST}
     */
    public record Counted(List<Long> subsets, List<List<TermCount>> slots) {
        public static final Counted NONE = new Counted(List.of(), List.of());
    }

    /** Keeps the most frequent of any number of distinct terms. For one thread. */
    public static final class TopTerms {
        private final TreeSet<TermCount> kept = new TreeSet<>(TermCount.MOST_FIRST);
        private final int limit;

        public TopTerms(int limit) {
            this.limit = limit;
        }

        public void offer(String term, long count) {
            kept.add(new TermCount(term, count));
            if (kept.size() > limit) {
                kept.pollLast();
            }
        }

        public List<TermCount> list() {
            return List.copyOf(kept);
        }
    }
}
