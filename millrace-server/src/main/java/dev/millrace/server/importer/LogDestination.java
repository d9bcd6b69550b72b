package dev.millrace.server.importer;

import dev.millrace.internal.event.Blank;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.NewEvent;
import dev.millrace.server.importer.dedup.DerivedIds;
import dev.millrace.server.importer.dedup.ExistingEvents;
import dev.millrace.server.importer.dedup.FileInventory;
import dev.millrace.server.importer.dedup.GivenIds;
import dev.millrace.server.importer.dedup.ImportMark;
import dev.millrace.server.importer.dedup.LogComparison;
import dev.millrace.server.importer.dedup.RepeatDecision;
import dev.millrace.server.importer.dedup.Repeats;
import dev.millrace.server.importer.dedup.SimilarEvents;
import dev.millrace.server.importer.parse.BadRecord;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.parse.InputRow;
import dev.millrace.server.importer.parse.Template;
import dev.millrace.server.importer.parse.TimeFormats;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import dev.millrace.server.importer.spool.ItemSpool;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes an event of each record. */
final class LogDestination implements Destination {
    private final ApiClient client;
    private final EventTemplates templates;
    private final @Nullable Repeats repeats;
    private final DerivedIds ids = new DerivedIds();
    private final FileInventory inventory = new FileInventory();
    private int plans;

    LogDestination(ApiClient client, EventTemplates templates, @Nullable Repeats repeats) {
        this.client = client;
        this.templates = templates;
        this.repeats = repeats;
    }

    @Override
    public List<Template> templates() {
        return Stream.concat(
                        Stream.of(templates.stream(), templates.type(), templates.id(), templates.time()),
                        templates.tags().stream())
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public Optional<String> timeField() {
        return Optional.ofNullable(templates.time()).flatMap(Template::onlyField);
    }

    @Override
    public boolean takesEnvelopes() {
        return templates.stream() == null;
    }

    @Override
    public ImportItem prepare(InputRow row, TimeFormats times) {

        long number = row.number();
        if (number == 1) {
            Stream.of(templates.id(), templates.time())
                    .filter(Objects::nonNull)
                    .forEach(template -> template.requireBraces(row));
        }
        EventDraft draft = takesEnvelopes() ? EventDraft.ofEnvelope(row.fields()) : EventDraft.ofData(row.json());
        String stream = fill(templates.stream(), draft.stream(), row);
        String type = fill(templates.type(), draft.type(), row);
        if (stream == null || type == null) {
            throw new BadRecord(
                    stream == null
                            ? "the CloudEvent has neither \"subject\" nor \"source\"; give it one"
                            : "the event has no \"type\"; give it one, or name one with --type");
        }
        Names.checkId("stream id", stream);
        String time = fill(templates.time(), draft.time(), row);
        Set<String> tags = new LinkedHashSet<>(draft.tags());
        templates.tags().forEach(template -> tags.add(template.fill(row)));
        var event = new NewEvent(
                fill(templates.id(), draft.id(), row),
                type,
                draft.payload(),
                draft.metadata(),
                time == null ? null : instant(time, times),
                tags);
        if (number == 1 && !takesEnvelopes()) {
            inventory.describe(row);
        }
        String id = event.id() != null
                ? event.id()
                : ids.next(stream, DerivedIds.kindOf(type, tags), content(event), row.isTable());
        return new ImportItem(row.line(), number, stream, id, Json.of(members(event)), traits(row, draft, event, id));
    }

    @Override
    public ImportPlan plan(ItemSpool items, ImportFile.FileIdentity origin) {
        if (plans++ == 0) {
            items.forEach(inventory::add);
        }
        boolean timed = templates.time() != null;
        var log = new ExistingEvents(client, inventory, items, timed);
        var comparison = new LogComparison(log, items);
        ImportMark mark = new RepeatDecision(log, comparison, origin, inventory.digest(), timed).decide(repeats);
        return new LogPlan(client, items, log, comparison, mark, repeats == Repeats.ADD, plans == 1);
    }

    @Override
    public long send(List<ImportItem> items) {
        return Appends.send(client, items);
    }

    @Override
    public Json show(ImportItem item) {
        Map<String, Object> shown = new LinkedHashMap<>(Map.of("stream", item.name()));
        if (!item.traits().derived()) {
            shown.put("id", item.id());
        }
        shown.putAll(JsonObject.of(item.json()).properties());
        return Json.of(shown);
    }

    private ImportItem.Traits traits(InputRow row, EventDraft draft, NewEvent event, String id) {
        long millis =
                event.time() == null ? ImportItem.Traits.NO_TIME : event.time().toEpochMilli();
        boolean isReshaped =
                takesEnvelopes() && draft.id() == null && !templates().isEmpty();
        // Whoever numbers the records says that those which look alike are not the same.
        boolean isNumbered = templates.id() != null && templates.id().hasNumber();
        boolean comparable = (!takesEnvelopes() || isReshaped) && !isNumbered;
        long written = 0;
        if (comparable && !row.respelled().isEmpty()) {
            written = SimilarEvents.ofCells(row.respelled().stream());
        } else if (comparable && isReshaped && draft.stream() != null && draft.type() != null) {
            Instant time =
                    draft.time() == null ? null : Times.parse(draft.time()).orElse(null);
            var own = new NewEvent(null, draft.type(), draft.payload(), draft.metadata(), time);
            written = SimilarEvents.ofId(
                    ids.hash(draft.stream(), DerivedIds.kindOf(own.type(), draft.tags()), content(own), false));
        }
        if (event.id() == null) {
            return new ImportItem.Traits(true, comparable, millis, Fingerprints.of(id + "\n" + millis), 0, written);
        }
        boolean isCloudEvent =
                templates.id() == null && !row.fields().get("specversion").isNull();
        long source = isCloudEvent ? GivenIds.sourceOf(event.metadata()) : 0;
        long content = GivenIds.contentOf(event.type(), event.tags(), event.payload());
        return new ImportItem.Traits(false, comparable, millis, content, source, written);
    }

    /** An event's own time means what it does over HTTP. Only what would be refused there is read by the options. */
    private Instant instant(String time, TimeFormats times) {
        return templates.time() == null ? Times.parse(time).orElseGet(() -> times.read(time)) : times.read(time);
    }

    /** Returns what tells a record from another of its stream and type. */
    private Json content(NewEvent event) {
        if (!takesEnvelopes()) {
            return event.payload().json();
        }
        Map<String, Object> members = members(event);
        members.put("id", "");
        members.remove("tags");
        return Json.of(members);
    }

    private static Map<String, Object> members(NewEvent event) {
        Map<String, Object> members = new LinkedHashMap<>(Map.of("type", event.type()));
        if (!event.tags().isEmpty()) {
            members.put("tags", event.tags());
        }
        if (event.time() != null) {
            members.put("time", event.time().toString());
        }
        Blank blank = Blank.of(event.payload());
        if (blank != null) {
            members.put(blank.hasExpired() ? "expired" : "erased", true);
        } else if (event.payload().isBinary()) {
            members.put(
                    "dataBase64",
                    Base64.getEncoder().encodeToString(event.payload().bytes()));
        } else {
            members.put("data", event.payload().json());
        }
        if (!event.metadata().equals(Json.EMPTY_OBJECT)) {
            members.put("metadata", event.metadata());
        }
        return members;
    }

    private static @Nullable String fill(@Nullable Template template, @Nullable String given, InputRow row) {
        return template == null ? given : template.fill(row);
    }
}
