package dev.millrace.testsupport;

import dev.millrace.document.Document;
import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.index.Hits;
import dev.millrace.internal.search.SearchRunner;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import dev.millrace.query.Query;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.IndexEntry;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.IndexLookup.LookupResult;
import dev.millrace.spi.search.IndexLookup.Match;
import dev.millrace.spi.search.IndexLookup.SortPosition;
import dev.millrace.spi.search.SearchIndex.IndexedDocument;
import dev.millrace.spi.search.SearchIndex.Rejection;
import dev.millrace.view.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One index of a {@link MemoryIndex}. Every match has the same score. */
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

    Hits<Json> search(String text, Query query) {
        return SearchRunner.run(this::find, layout, text, query);
    }

    LookupResult find(IndexLookup lookup) {
        SortOrder order = lookup.order();

        Comparator<SortPosition> places = ((Comparator<SortPosition>) (left, right) -> order == null
                        ? 0
                        : order.compare(order.sortValue(left.terms()), order.sortValue(right.terms())))
                .thenComparing(SortPosition::key, ValueOrder::compare);
        List<Match> all = visible.stream()
                .filter(held -> !held.document().isNull() && held.entry.holdsAll(lookup.phrases()))
                .filter(Conditions.matcher(slots, lookup.filter()))
                .map(held -> held.match(order))
                .sorted(Comparator.comparing(Match::place, places))
                .toList();
        List<Match> page = all.stream()
                .filter(match -> lookup.after() == null || places.compare(match.place(), lookup.after()) > 0)
                .limit(lookup.size())
                .toList();
        return new LookupResult(all.size(), rejections().size(), page, page.size() < lookup.size());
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

        Match match(@Nullable SortOrder order) {
            List<@Nullable String> terms = order == null
                    ? List.of()
                    : order.parts(order.reader(slots).apply(this)).stream()
                            .<@Nullable String>map(String.class::cast)
                            .toList();
            return new Match(new SortPosition(terms, 1, key()), document());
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
