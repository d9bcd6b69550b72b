package dev.millrace.internal.view.fold;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.definition.LastEventFold;
import dev.millrace.internal.definition.MeasuredFold;
import dev.millrace.internal.definition.RowFold;
import dev.millrace.internal.event.EventCache;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.SourceEvents;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.log.StreamId;
import dev.millrace.view.Fold;
import dev.millrace.view.Problem;
import dev.millrace.view.Revision;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view's pure function from events to documents.
 *
 * <p>Two members may fold one key at once, in batches cut at different places. That is harmless only because the result
 * depends on nothing but the key's events. So every event raises the revision, also one that changes nothing or meets a
 * parked key, and the limits are checked after each event rather than once a batch.
 */
public final class Projection {
    /** Begins the made-up key under which an event is parked when its real keys cannot be worked out. */
    private static final String UNROUTED = "\u0001";

    private final Filter filter;
    private final Filter storedFilter;
    private final EventMapping events;
    private final @Nullable Function<Event, ? extends Collection<String>> keys;
    private final @Nullable String keyTag;
    private final Fold<?> fold;

    /** What a stream's id has before the key, in a view that is keyed by stream. */
    private final String keyPrefix;

    private final @Nullable Function<Event, ?> rank;

    Projection(
            Filter filter,
            EventMapping events,
            @Nullable Function<Event, ? extends Collection<String>> keys,
            @Nullable String keyTag,
            Fold<?> fold,
            @Nullable Function<Event, ?> rank) {
        this.filter = filter;
        this.storedFilter = events.toStored(filter);
        this.events = events;
        this.keys = keys;
        this.keyTag = keyTag;
        this.fold = fold;
        this.keyPrefix = fold instanceof RowFold rows ? rows.prefix() : "";
        this.rank = rank;
    }

    /** Returns whether a key stands for an event whose keys could not be worked out. No user's key does. */
    public static boolean isUnrouted(String key) {
        return key.startsWith(UNROUTED);
    }

    /** Reads the cause that a parked document holds as its body. */
    public static Problem problemOf(Json parkedBody) {
        return parkedBody.as(Problem.class);
    }

    /** Returns a filter for events as they are stored, which is how all methods here take them. */
    public Filter filter() {
        return storedFilter;
    }

    /** Returns whether each event goes to its stream's id. */
    public boolean isKeyedByStream() {
        return keys == null;
    }

    /** Returns whether each document depends on its stream's last event alone, so that retention by count does not change it. */
    public boolean needsOnlyLast() {
        return fold instanceof LastEventFold
                && keys == null
                && rank == null
                && filter.types().isEmpty()
                && filter.tags().isEmpty();
    }

    /** Returns the stream of a key, in a view that is keyed by stream; nothing if no stream can have that key. */
    public Optional<StreamId> streamOf(String key) {
        return Optional.of(keyPrefix + key).filter(Names::isId).map(StreamId::new);
    }

    /** Returns the key of one of its streams, in a view that is keyed by stream. */
    public String keyOf(String stream) {
        return stream.substring(keyPrefix.length());
    }

    /** Returns tags that all of a key's events have. */
    public List<String> tagsOf(String key) {
        return Stream.concat(Stream.ofNullable(keyTag).map(prefix -> prefix + key), filter.tags().stream())
                .distinct()
                .toList();
    }

    /** Returns the distinct keys that an event goes to. An erased one goes to none. It never throws for a bad event. */
    public Collection<String> keysOf(Event stored) {
        Event event =
                stored.erased() || SourceEvents.isHiddenFrom(filter, stored) ? null : events.select(filter, stored);
        if (event == null) {
            return List.of();
        }
        try {
            return checkedKeys(event);
        } catch (Exception | StackOverflowError | AssertionError e) {
            return List.of(UNROUTED + event.position());
        }
    }

    /** Takes a key's events in, in log order, skipping those that the document has seen. */
    public Document fold(Document document, List<Event> stored) {
        KeyFold<?> folding = resume(document);
        stored.forEach(folding::take);
        return folding.document();
    }

    /** Begins to fold further events into a document, one at a time. */
    public KeyFold<?> resume(Document document) {
        return new KeyFold<>(fold, document);
    }

    private Collection<String> checkedKeys(Event event) {
        Collection<String> given = keys == null ? List.of(keyOf(event.stream().value())) : keys.apply(event);
        given.forEach(key -> Names.checkId("key", key));
        return given.size() > 1 ? new LinkedHashSet<>(given) : given;
    }

    /** One key while its events are folded. */
    public final class KeyFold<S> {
        private final Fold<S> fold;
        /** Its body is not yet the present one while that is {@code unencoded}. */
        private Document document;

        private @Nullable S decoded;
        private @Nullable Lazy<Json> unencoded;

        private KeyFold(Fold<S> fold, Document document) {
            this.fold = fold;
            this.document = document;
        }

        public Document document() {
            return snapshot().get();
        }

        public Revision revision() {
            return document.revision();
        }

        /** Returns the document as it is now, and puts off the cost of encoding it until it is asked for. */
        public Supplier<Document> snapshot() {
            Document now = document;
            Lazy<Json> body = unencoded;
            return () -> body == null
                    ? now
                    : new Document(now.key(), now.revision(), now.position(), now.state(), body.get(), now.memo());
        }

        /** Takes the key's next event in, unless the document has seen it. */
        public void take(Event event) {
            if (!event.position().isAfter(document.position())) {
                return;
            }
            try {
                document = next(EventCache.get(event, events, () -> events.present(event)));
            } catch (Exception | StackOverflowError | AssertionError e) {
                String key = isUnrouted(document.key()) ? null : document.key();
                String message = "the " + (key == null ? "key" : fold instanceof RowFold ? "map" : "fold") + " failed: "
                        + Problem.describe(e);
                Json cause = Json.of(new Problem(key, event.stream(), event.version(), message));
                unencoded = null;
                document = after(event, Document.State.PARKED, cause, Json.NULL);
            }
        }

        private Document next(Event event) {
            if (isUnrouted(document.key())) {
                checkedKeys(event);
                throw Code.INVALID_INPUT.failure("it is not a pure function of the event");
            }
            if (document.state() == Document.State.PARKED && !(fold instanceof RowFold)) {
                return unchanged(event);
            }
            Json memo = rank == null ? Json.NULL : EventCache.get(event, rank, () -> Json.of(rank.apply(event)));
            if (rank != null && !Ranks.isAbove(memo, document.memo())) {
                return unchanged(event);
            }
            if (decoded == null && document.state() == Document.State.PRESENT) {
                decoded = fold.decode(document.body());
            }
            S next = fold.apply(decoded, event);
            decoded = next;
            unencoded = null;
            if (next == null) {
                return after(event, Document.State.DELETED, Json.NULL, memo);
            }
            if (fold instanceof MeasuredFold<S> measured && measured.surelyFits(next)) {
                unencoded = new Lazy<>(() -> fold.encode(next));
                return after(event, Document.State.PRESENT, Json.NULL, memo);
            }
            return after(event, Document.State.PRESENT, checked(fold.encode(next)), memo);
        }

        private Json checked(Json body) {
            if (!body.isObject()) {
                throw Code.INVALID_INPUT.failure("a document must be a JSON object, or null to delete it");
            }
            if (body.size() > Limits.DOCUMENT_BYTES) {
                throw Code.TOO_LARGE.failure("the document grew past the limit of 4 MiB; spread it over more keys");
            }
            return body;
        }

        private Document unchanged(Event event) {
            return after(event, document.state(), document.body(), document.memo());
        }

        private Document after(Event event, Document.State state, Json body, Json memo) {
            Revision next = document.revision().next();
            // Members that find different events left by retention must still agree on the revision.
            Revision revision = needsOnlyLast() && event.version().value() >= next.value()
                    ? new Revision(event.version().value() + 1)
                    : next;
            return new Document(document.key(), revision, event.position(), state, body, memo);
        }
    }
}
