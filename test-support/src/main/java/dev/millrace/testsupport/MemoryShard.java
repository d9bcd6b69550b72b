package dev.millrace.testsupport;

import dev.millrace.document.Document;
import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.IndexEntry;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchIndex.Rejection;
import dev.millrace.spi.search.TextMatcher;
import dev.millrace.spi.search.TextQuery;
import dev.millrace.view.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One index of a {@link MemoryIndex}. Its scores have no BM25 in them. */
final class MemoryShard {
    private final String identity;
    private final IndexLayout layout;
    private final Schema slots;
    private final Map<String, Held> written = new TreeMap<>(ValueOrder::compare);
    private volatile List<Held> visible = List.of();
    private @Nullable Seen history;
    /** A snapshot does not put this back, so no tag returns. */
    private long historyWrites;

    MemoryShard(String identity, IndexLayout layout) {
        this.identity = identity;
        this.layout = layout;
        this.slots = new Schema(layout.termSlots().stream().map(Field::keyword).toList());
    }

    String identity() {
        return identity;
    }

    synchronized void write(List<Document> documents, Predicate<Document> rejected) {
        for (Document document : documents) {
            Held held = written.get(document.key());
            if (held == null || document.revision().supersedes(held.copy.revision())) {
                written.put(document.key(), new Held(document, rejected));
            }
        }
    }

    synchronized Optional<Seen> history() {
        return Optional.ofNullable(history);
    }

    synchronized Optional<String> writeWithHistory(
            List<Document> documents, Predicate<Document> rejected, @Nullable String seenTag, Json value) {
        write(documents, rejected);
        if (!Objects.equals(history().map(Seen::tag).orElse(null), seenTag)) {
            return Optional.empty();
        }
        history = new Seen(identity + "/" + ++historyWrites, value);
        return Optional.of(history.tag());
    }

    /** Returns what puts the index back to how it is now. All that it then holds is visible, as after a restart. */
    synchronized Runnable snapshot() {
        Map<String, Held> documents = Map.copyOf(written);
        Seen record = history;
        return () -> restore(documents, record);
    }

    private synchronized void restore(Map<String, Held> documents, @Nullable Seen record) {
        written.clear();
        written.putAll(documents);
        history = record;
        refresh();
    }

    synchronized void repair(
            String key, @Nullable Revision seen, @Nullable Document replacement, Predicate<Document> rejected) {
        Held held = written.get(key);
        if (Objects.equals(seen, held == null ? null : held.copy.revision())) {
            written.compute(key, (any, old) -> replacement == null ? null : new Held(replacement, rejected));
        }
    }

    synchronized void refresh() {
        visible = List.copyOf(written.values());
    }

    List<IndexedDocument> copies() {
        return visible.stream().map(held -> held.copy).toList();
    }

    List<Rejection> rejections() {
        return visible.stream()
                .filter(held -> held.copy.rejected())
                .map(held -> new Rejection(held.key(), held.position, "the index was told to reject it"))
                .toList();
    }

    LookupResult find(IndexLookup lookup) {
        SortOrder order = lookup.order();
        Comparator<SortPosition> places = ((Comparator<SortPosition>) (left, right) -> order == null
                        ? Float.compare(right.score(), left.score())
                        : order.compare(order.sortValue(left.terms()), order.sortValue(right.terms())))
                .thenComparing(SortPosition::key, ValueOrder::compare);
        var matcher = new TextMatcher();
        List<Held> all = matching(visible, lookup.text(), lookup.filter(), matcher);
        List<Match> page = all.stream()
                .map(held -> held.match(lookup, matcher))
                .sorted(Comparator.comparing(Match::place, places))
                .filter(match -> lookup.after() == null || places.compare(match.place(), lookup.after()) > 0)
                .limit(lookup.size())
                .toList();
        Counting wanted = lookup.counting();
        var counted = new Counting.Counted(
                wanted.subsets().stream()
                        .map(some -> (long) matching(all, some.text(), some.filter(), matcher)
                                .size())
                        .toList(),
                wanted.slots().stream()
                        .map(slot -> mostFrequent(all, slot, wanted.terms()))
                        .toList());
        return new LookupResult(all.size(), rejections().size(), page, page.size() < lookup.size(), counted);
    }

    private List<Held> matching(List<Held> documents, TextQuery text, Condition filter, TextMatcher matcher) {
        return documents.stream()
                .filter(held -> !held.document().isNull() && matcher.matches(text, held.entry))
                .filter(Conditions.matcher(slots, filter))
                .toList();
    }

    private static List<Counting.TermCount> mostFrequent(List<Held> documents, String slot, int limit) {
        var top = new Counting.TopTerms(limit);
        documents.stream()
                .flatMap(held -> held.entry.terms().getOrDefault(slot, List.of()).stream()
                        .distinct())
                .collect(Collectors.groupingBy(term -> term, Collectors.counting()))
                .forEach(top::offer);
        return top.list();
    }

    /** A document, as a row whose fields are the slots of terms. */
    private final class Held implements QueryRow {
        private final IndexedDocument copy;
        private final Position position;
        private final IndexEntry entry;

        Held(Document document, Predicate<Document> rejected) {
            boolean present = document.state() == Document.State.PRESENT;
            boolean refused = present && rejected.test(document);
            copy = new IndexedDocument(
                    document.key(),
                    document.revision(),
                    present && !refused ? document.body() : Json.NULL,
                    refused,
                    false);
            position = document.position();
            entry = layout.entry(copy.body());
        }

        Match match(IndexLookup lookup, TextMatcher matcher) {
            SortOrder order = lookup.order();
            List<@Nullable String> terms = order == null
                    ? List.of()
                    : order.parts(order.reader(slots).apply(this)).stream()
                            .<@Nullable String>map(String.class::cast)
                            .toList();
            float score = (float) matcher.score(lookup.text(), entry).orElseThrow();
            return new Match(new SortPosition(terms, score, key()), lookup.withDocuments() ? document() : Json.NULL);
        }

        @Override
        public String key() {
            return copy.key();
        }

        @Override
        public List<Object> values(int field) {
            String slot = slots.fields().get(field).name();
            return List.copyOf(
                    slot.equals(IndexLayout.KEY)
                            ? List.of(key())
                            : entry.terms().getOrDefault(slot, List.of()));
        }

        @Override
        public Json document() {
            return copy.body();
        }
    }
}
