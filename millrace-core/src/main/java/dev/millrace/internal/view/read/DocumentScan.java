package dev.millrace.internal.view.read;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.internal.follower.Counts;
import dev.millrace.internal.follower.Progress;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.scan.Rider;
import dev.millrace.internal.scan.ScanPass;
import dev.millrace.internal.view.storage.GenerationTable;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.DocumentRow;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.Seek;
import dev.millrace.spi.query.SortOrder;
import dev.millrace.spi.query.ValueOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A pass over a generation's stored documents.
 *
 * @param kind passes of different kinds run side by side, so that a page does not wait for an aggregate
 */
record DocumentScan(StoredDocuments documents, Kind kind) implements ScanPass.Reader {

    /** A table up to this size is read whole, which takes fewer calls than a walk. */
    private static final long SMALL_BYTES = 1 << 20;

    private static final int WALK_DOCUMENTS = 2_048;
    private static final int WALK_BYTES = 2 << 20;

    enum Kind {
        /** Reads every document. */
        WHOLE,
        /** Reads each partition in order of key, from a page's cursor until the page is full. */
        WALK,
        /** The same with a filter, which may take it through the whole table. */
        FILTERED_WALK
    }

    /** Where a walk stands in one partition, and who wants more of it. */
    private record Leg(int partition, String afterKey, int documents, List<Rider<?>> riders) {}

    static DocumentScan of(StoredDocuments documents, QueryPlan<?> plan) {
        Counts counts = documents.storage().cachedCounts();
        boolean walks = counts.isKnown()
                && counts.total().bytes() > SMALL_BYTES
                && plan.seek()
                        .filter(seek -> seek.order().equals(SortOrder.BY_KEY) && seek.rows() <= Limits.PAGE_ITEMS)
                        .isPresent();
        return new DocumentScan(
                documents,
                !walks ? Kind.WHOLE : plan.where().equals(Condition.ALWAYS) ? Kind.WALK : Kind.FILTERED_WALK);
    }

    @Override
    public Optional<ScanPass.Scanned> read(ScanPass pass) {
        Progress vouched =
                documents.vouchFor(PartitionSet.ALL, Position.START, false).orElse(null);
        if (vouched == null) {
            return Optional.empty();
        }
        Position reached = vouched.lowest(PartitionSet.ALL).position();
        BooleanSupplier isStillComplete =
                () -> documents.vouchFor(PartitionSet.ALL, reached, false).isPresent();
        Optional<Long> problems = kind == Kind.WHOLE
                ? readWhole(pass, isStillComplete)
                : walk(pass, isStillComplete)
                        ? Optional.of(
                                documents.storage().countsIn(vouched).total().problems())
                        : Optional.empty();
        return problems.filter(any -> documents.confirm(vouched)).map(count -> new ScanPass.Scanned(reached, count));
    }

    /** Returns how many problems it has met. */
    private Optional<Long> readWhole(ScanPass pass, BooleanSupplier isStillComplete) {
        var problems = new AtomicLong();
        Iterator<List<Document>> pages =
                pass.inTurn(() -> table().pages(PartitionSet.ALL).iterator());
        while (pass.inTurn(() -> pages.hasNext() && pass.offer(rowsOf(pages.next(), problems)))) {
            if (!isStillComplete.getAsBoolean()) {
                return Optional.empty();
            }
        }
        return Optional.of(problems.get());
    }

    /** Goes round the partitions, so that a page's last key is soon known and each partition is read little beyond it. */
    private boolean walk(ScanPass pass, BooleanSupplier isStillComplete) {
        List<Rider<?>> riders = pass.riders();
        int rows = riders.stream().mapToInt(rider -> seekOf(rider).rows()).max().orElse(0);
        Queue<Leg> legs = new ArrayDeque<>();
        PartitionSet.ALL.forEach(partition -> legs.add(new Leg(partition, "", 2 + rows / Partitions.COUNT, riders)));
        while (!legs.isEmpty() && !pass.riders().isEmpty()) {
            pass.inTurn(() -> advance(legs.remove())).ifPresent(legs::add);
            if (!isStillComplete.getAsBoolean()) {
                return false;
            }
        }
        return true;
    }

    private Optional<Leg> advance(Leg leg) {
        String wantedAfter = leg.riders.stream()
                .map(rider -> Objects.requireNonNullElse(seekOf(rider).afterKey(), ""))
                .min(ValueOrder::compare)
                .orElseThrow();
        String afterKey = ValueOrder.compare(wantedAfter, leg.afterKey) > 0 ? wantedAfter : leg.afterKey;
        List<Document> page = table().scan(leg.partition, afterKey, leg.documents, WALK_BYTES);
        List<DocumentRow> rows = rowsOf(page, new AtomicLong());
        List<Rider<?>> wantingMore =
                leg.riders.stream().filter(rider -> rider.take(rows, true)).toList();
        return page.isEmpty() || wantingMore.isEmpty()
                ? Optional.empty()
                : Optional.of(new Leg(
                        leg.partition,
                        page.get(page.size() - 1).key(),
                        Math.min(2 * leg.documents, WALK_DOCUMENTS),
                        wantingMore));
    }

    private List<DocumentRow> rowsOf(List<Document> page, AtomicLong problems) {
        Schema schema = documents.storage().generation().outline().schema();
        var rows = new ArrayList<DocumentRow>(page.size());
        for (Document document : page) {
            FieldValues fields = schema.read(document.state() == Document.State.PRESENT ? document.body() : Json.NULL);
            if (Census.hasProblem(document.state(), fields)) {
                problems.incrementAndGet();
            }
            if (document.state() == Document.State.PRESENT) {
                rows.add(new DocumentRow(document.key(), fields, document.body()));
            }
        }
        return rows;
    }

    private GenerationTable table() {
        return documents.storage().documents().table();
    }

    private static Seek seekOf(Rider<?> rider) {
        return rider.plan().seek().orElseThrow();
    }
}
