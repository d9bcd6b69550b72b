package dev.millrace.server.importer.dedup;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.http.Scans;
import dev.millrace.internal.limit.Limits;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** What the log holds in the streams that a file writes to. */
public final class ExistingEvents {
    private static final long NO_VERSION = -1;

    /** A page of the log costs about as much as reading so many short streams. */
    private static final int STREAMS_PER_PAGE = 50;

    final GivenIds givenIds;
    final SimilarEvents likeness;
    public final TimeOrderCheck chronology = new TimeOrderCheck();

    private final ApiClient client;
    private final FileInventory file;
    private final Fingerprints versions = new Fingerprints();
    private final Fingerprints present = new Fingerprints();
    private final Fingerprints addedAgain = new Fingerprints();
    private final Fingerprints erased = new Fingerprints();
    private final Fingerprints surplus = new Fingerprints();
    private final Map<Optional<ImportMark>, EarlierImport> imports = new LinkedHashMap<>();
    private String position;

    /** Reads the log or the streams, whichever is less to read. */
    public ExistingEvents(ApiClient client, FileInventory file, ItemSpool items, boolean timed) {
        this.client = client;
        this.file = file;
        givenIds = new GivenIds(timed);
        likeness = new SimilarEvents(file);
        position = Scans.head(client);
        long budget = file.streams.size() / STREAMS_PER_PAGE * Limits.PAGE_ITEMS;
        var scanned = new AtomicLong();
        Scans.events(client, ApiCall.get("events"), null, budget, event -> {
            scanned.incrementAndGet();
            add(event);
            return true;
        });
        if (scanned.get() == budget) {
            var done = new Fingerprints();
            items.forEach(item -> {
                if (done.put(Fingerprints.of(item.name()), 0) == Fingerprints.ABSENT) {
                    readStream(item.name());
                }
            });
        }
    }

    Collection<EarlierImport> imports() {
        return imports.values();
    }

    /** Returns whether the log has the event with this key of a derived id, whichever import wrote it. */
    public boolean has(long key) {
        return present.has(key);
    }

    /** Returns whether an import with {@code --repeats add} has written this very id. */
    public boolean hasAdded(ImportItem marked) {
        return addedAgain.size() > 0 && addedAgain.has(marked.key());
    }

    /** Returns whether {@code --repeats add} has stored the item's content once more than its ids count. */
    boolean claimSurplus(ImportItem item) {
        long content = DerivedIds.contentOf(item.id());
        if (surplus.get(content) <= 0) {
            return false;
        }
        surplus.add(content, -1);
        return true;
    }

    /** Returns whether the item's stream has one more imported event that is erased, and is none of the file's by its id. */
    boolean claimErased(ImportItem item) {
        long stream = Fingerprints.of(item.name());
        if (erased.get(stream) <= 0) {
            return false;
        }
        erased.add(stream, -1);
        return true;
    }

    /** Returns the last version of a stream up to which every event is known, or -1. */
    public long version(String stream) {
        return Math.max(NO_VERSION, versions.get(Fingerprints.of(stream)));
    }

    /** Records this import's own events. */
    public void wrote(String stream, long version) {
        versions.put(Fingerprints.of(stream), version);
    }

    /** Reads what has been appended since, and returns the marks of the imports that wrote some of it. */
    public Set<ImportMark> catchUp() {
        Set<ImportMark> marks = new HashSet<>();
        String head = Scans.head(client);
        Scans.events(client, ApiCall.get("events"), position, Long.MAX_VALUE, event -> {
            position = event.text("position");
            if (isNews(event)) {
                ImportMark.Id id = ImportMark.Id.parse(event.text("id"));
                if (id != null && id.mark() != null) {
                    marks.add(id.mark());
                    match(event, id);
                }
            }
            return position.compareTo(head) < 0;
        });
        return marks;
    }

    private void readStream(String stream) {
        try {
            String from = Long.toString(version(stream) + 1);
            Scans.events(client, ApiCall.get("streams", stream), from, Long.MAX_VALUE, event -> {
                add(event);
                return true;
            });
        } catch (MillraceException e) {
            if (e.code() != Code.NOT_FOUND) {
                throw e;
            }
        }
    }

    private boolean isNews(JsonObject event) {
        long stream = Fingerprints.of(event.text("stream"));
        long version = Long.parseLong(event.text("version"));
        if (!file.streams.has(stream) || version <= versions.get(stream)) {
            return false;
        }
        versions.put(stream, version);
        return true;
    }

    private void add(JsonObject event) {
        if (!isNews(event)) {
            return;
        }
        String stream = event.text("stream");
        long key = ImportItem.key(stream, event.text("id"));
        long millis = millisOf(event);
        if (!event.has("erased")) {
            chronology.addStored(stream, millis);
        }
        if (file.given.has(key)) {
            givenIds.addStored(key, event, millis);
        } else if (file.hasComparable() || file.derived.size() > 0) {
            ImportMark.Id id = ImportMark.Id.parse(event.text("id"));
            boolean isInFile = id != null && match(event, id);
            if (id != null) {
                imports.computeIfAbsent(Optional.ofNullable(id.mark()), mark -> new EarlierImport(mark.orElse(null)))
                        .add(event, isInFile);
            }
            if (!isInFile) {
                likeness.addStored(event, id);
                if (id != null && event.has("erased")) {
                    erased.add(Fingerprints.of(stream), 1);
                }
            }
        }
    }

    /** Returns whether an event is one of the file's. A derived id leaves out a time that an option gave. */
    private boolean match(JsonObject event, ImportMark.Id id) {
        String stream = event.text("stream");
        long key = ImportItem.key(stream, id.base());
        long time = file.derived.get(key);
        ImportMark mark = id.mark();
        // An erased event has lost its time, and must not be taken for another record, which would then come back.
        if (time == Fingerprints.ABSENT
                || (!event.has("erased")
                        && (time == 0
                                ? mark != null && mark.timed()
                                : time != FileInventory.timeCode(millisOf(event))))) {
            return false;
        }
        if (present.put(key, 0) != Fingerprints.ABSENT) {
            surplus.add(DerivedIds.contentOf(id.base()), 1);
        }
        if (mark != null && mark.addsAll()) {
            addedAgain.put(ImportItem.key(stream, event.text("id")), 0);
        }
        return true;
    }

    private static long millisOf(JsonObject event) {
        return Instant.parse(event.text(event.has("erased") ? "recordedAt" : "time"))
                .toEpochMilli();
    }
}
