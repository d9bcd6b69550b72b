package dev.millrace.internal.collection;

import dev.millrace.document.CollectionStore;
import dev.millrace.document.Document;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.scan.ScanPass;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.query.DocumentRow;
import dev.millrace.spi.query.Schema;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A pass over a collection's stored entries. */
record CollectionScan(CollectionStore store, Schema schema, InstantSource clock) implements ScanPass.Reader {

    private static final int PAGE_BYTES = 4 << 20;

    @Override
    public Optional<ScanPass.Scanned> read(ScanPass pass) {
        Instant now = clock.instant();
        var problems = new AtomicLong();
        Optional<String> cursor = pass.inTurn(() -> offerPage(pass, null, now, problems));
        while (cursor.isPresent()) {
            String after = cursor.get();
            cursor = pass.inTurn(() -> offerPage(pass, after, now, problems));
        }
        return Optional.of(new ScanPass.Scanned(Position.START, problems.get()));
    }

    /** Returns the next page's cursor, if there is one and anybody wants it. */
    private Optional<String> offerPage(ScanPass pass, @Nullable String cursor, Instant now, AtomicLong problems) {
        CollectionStore.Slice page = store.scan(cursor, Limits.PAGE_ITEMS, PAGE_BYTES);
        // Two of another program's ids can read as one key; the first counts.
        var seen = new HashSet<String>();
        List<DocumentRow> rows = page.entries().stream()
                .filter(entry -> seen.add(entry.key()) && !entry.hasExpired(now))
                .map(entry -> new DocumentRow(entry.key(), schema.read(entry.document()), entry.document()))
                .toList();
        problems.addAndGet(rows.stream()
                .filter(row -> Census.hasProblem(Document.State.PRESENT, row.fields()))
                .count());
        return pass.offer(rows) ? Optional.ofNullable(page.cursor()) : Optional.empty();
    }
}
