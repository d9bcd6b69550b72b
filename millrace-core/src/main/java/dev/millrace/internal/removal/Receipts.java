package dev.millrace.internal.removal;

import dev.millrace.erasure.Erasure;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.event.SystemStreams;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.log.notice.Notices;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.internal.log.read.CandidateCursor;
import dev.millrace.log.Direction;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.log.Version;
import dev.millrace.spi.log.Clause;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the receipts of erasures from the log, with what each waits for at one moment. For one call. */
final class Receipts {
    /** A page ends with the receipt that brings it to this many versions. */
    private static final int PAGE_EVENTS = 250_000;

    private final RedactedLog log;
    private final Lazy<Agenda> agenda;
    private final Duration purgeEvery;

    Receipts(RedactedLog log, Supplier<Agenda> agenda, Duration purgeEvery) {
        this.log = log;
        this.agenda = new Lazy<>(agenda);
        this.purgeEvery = purgeEvery;
    }

    Optional<Erasure> find(String id) {
        return Optional.of(partsOf(log, id)).filter(parts -> !parts.isEmpty()).map(this::receipt);
    }

    List<Erasure> list(@Nullable String before, int limit) {
        long from = before == null
                ? Long.MAX_VALUE
                : partsOf(log, before).stream()
                                .findFirst()
                                .orElseThrow(() -> notFound())
                                .version()
                                .value()
                        - 1;
        List<Erasure> page = new ArrayList<>();
        long events = 0;
        Iterator<Event> newestFirst =
                ErasureRequest.read(log, from, Direction.BACKWARD).iterator();
        while (page.size() < limit && events < PAGE_EVENTS && newestFirst.hasNext()) {
            Event event = newestFirst.next();
            ErasureRequest request = ErasureRequest.of(event);
            if (request.part() == 0) {
                page.add(receipt(request.isLast() ? List.of(event) : partsOf(log, request.id())));
                events += page.get(page.size() - 1).events();
            }
        }
        return page;
    }

    static MillraceException notFound() {
        return Code.NOT_FOUND.failure("there is no erasure with that id; list the erasures to see those of this log");
    }

    static List<Event> partsOf(RedactedLog log, String id) {
        List<Event> parts = new ArrayList<>();
        String tag = ErasureRequest.tagOf(id);
        var cursor = new CandidateCursor(log, List.of(new Clause(List.of(tag), Set.of(), Position.START)));
        while (Names.isId(tag) && !cursor.isAtEnd()) {
            cursor.next(Limits.DEFAULT_PAGE_ITEMS).stream()
                    .filter(event ->
                            ErasureRequest.isRequest(event) && event.tags().contains(tag))
                    .forEach(parts::add);
        }
        return parts;
    }

    private Erasure receipt(List<Event> parts) {
        Event last = parts.get(parts.size() - 1);
        Notices known = log.notices();
        boolean isDone = last.version().value() < known.floors().purged();
        return ErasureRequest.receipt(
                parts,
                Filter.ALL,
                isDone ? Erasure.State.DONE : Erasure.State.HIDDEN,
                isDone ? List.of() : waitingFor(last, known));
    }

    private List<String> waitingFor(Event request, Notices known) {
        Agenda now = agenda.get();
        boolean isWanted = now.wanted() > request.version().value();
        if (!now.isPurging(log)) {
            List<String> outdated = log
                    .readStream(
                            SystemStreams.ERASURES, new Version(known.floors().purged()), Direction.FORWARD, 1, 1)
                    .stream()
                    .flatMap(next -> now.outdatedIn(next).stream())
                    .toList();
            if (!outdated.isEmpty()) {
                return List.of("the earlier events of " + String.join(" and ", outdated)
                        + " to be deleted; the list of sites shows what still needs them");
            }
            Instant due = Objects.requireNonNullElse(known.pendingSince(), request.recordedAt())
                    .plus(purgeEvery);
            return List.of(
                    isWanted
                            ? "the purge to begin"
                            : "the next purge, which begins at " + due.truncatedTo(ChronoUnit.SECONDS));
        }
        List<String> reasons = new ArrayList<>();
        now.sites()
                .values()
                .forEach(site -> reasons.addAll(site.blocking(now.purge().through())));
        if (reasons.isEmpty()) {
            reasons.add("the log to be rewritten");
        }
        if (request.version().value() >= now.purge().requests()) {
            reasons.add("the next purge, after the one under way");
        }
        return reasons.stream().distinct().toList();
    }
}
