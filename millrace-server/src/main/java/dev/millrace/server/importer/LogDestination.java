package dev.millrace.server.importer;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.json.Times;
import dev.millrace.limit.Names;
import dev.millrace.log.NewEvent;
import dev.millrace.server.client.Client;
import dev.millrace.server.client.Request;
import dev.millrace.server.client.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Appends each record as an event. Every event gets an id, which makes it safe to send a batch again. */
final class LogDestination implements Destination {
    private final Client client;
    private final EventTemplates templates;
    private final TimeSpelling times;
    private final DerivedIds ids = new DerivedIds();
    private final Chronology chronology = new Chronology();
    private final StoredIds stored;
    private long respelled;

    LogDestination(Client client, EventTemplates templates, Layout layout) {
        this.client = client;
        this.templates = templates;
        this.times = new TimeSpelling(layout);
        this.stored = new StoredIds(client);
    }

    @Override
    public List<Template> templates() {
        return Stream.of(templates.stream(), templates.type(), templates.id(), templates.time())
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
    public Item prepare(Value record, Records source, long number) {
        Draft draft = takesEnvelopes() ? Draft.ofEnvelope(record) : Draft.ofData(record);
        String stream = fill(templates.stream(), draft.stream(), record, number);
        String type = fill(templates.type(), draft.type(), record, number);
        if (stream == null || type == null) {
            throw new BadRecord(
                    stream == null
                            ? "the CloudEvent has neither \"subject\" nor \"source\"; give it one"
                            : "the event has no \"type\"; give it one, or name one with --type");
        }
        Names.checkId("stream id", stream);
        String time = fill(templates.time(), draft.time(), record, number);
        var event = new NewEvent(
                fill(templates.id(), draft.id(), record, number),
                type,
                draft.payload(),
                draft.metadata(),
                time == null ? null : instant(time));
        if (event.time() != null) {
            chronology.add(stream, event.time(), source.line());
        }
        String id = event.id() != null ? event.id() : ids.next(stream, type, content(event), source.isTable());
        Json append = Json.of(Map.of("stream", stream, "events", List.of(members(id, event))));
        return new Item(source.line(), number, stream, id, event.id() == null, append);
    }

    @Override
    public long send(List<Item> items) {
        try {
            return append(items);
        } catch (MillraceException e) {
            if (e.code() != Code.EVENT_ID_REUSED) {
                throw e;
            }
            // A derived id that is taken belongs to this very record, spelled otherwise in an earlier file.
            List<Item> rest = items.stream()
                    .filter(item -> !item.derived() || !stored.contains(item))
                    .toList();
            if (rest.size() == items.size()) {
                throw e;
            }
            long appended = rest.isEmpty() ? 0 : append(rest);
            respelled += items.size() - rest.size();
            return appended;
        }
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(chronology.note().stream().toList());
        if (respelled > 0) {
            notes.add(
                    "Some records were present with headings or times spelled otherwise; the log keeps the first spelling.");
        }
        return notes;
    }

    private long append(List<Item> items) {
        Value answer = client.persist(Request.post("events")
                .withBody(Map.of("appends", items.stream().map(Item::json).toList())));
        return answer.get("results").elements().stream()
                .mapToLong(result -> result.get("appended").asLong())
                .sum();
    }

    /** An event's own time means what it does over HTTP. Only what would be refused there is read by the options. */
    private Instant instant(String time) {
        return templates.time() == null ? Times.parse(time).orElseGet(() -> times.read(time)) : times.read(time);
    }

    /** Returns what tells a record from another of its stream and type. */
    private Json content(NewEvent event) {
        return takesEnvelopes() ? Json.of(members("", event)) : event.payload().json();
    }

    private static Map<String, Object> members(String id, NewEvent event) {
        Map<String, Object> members = new HashMap<>(Map.of("id", id, "type", event.type()));
        if (event.payload().isBinary()) {
            members.put(
                    "dataBase64",
                    Base64.getEncoder().encodeToString(event.payload().bytes()));
        } else {
            members.put("data", event.payload().json());
        }
        if (!event.metadata().equals(Json.EMPTY_OBJECT)) {
            members.put("metadata", event.metadata());
        }
        if (event.time() != null) {
            members.put("time", event.time().toString());
        }
        return members;
    }

    private static @Nullable String fill(
            @Nullable Template template, @Nullable String given, Value record, long number) {
        return template == null ? given : template.fill(record, number);
    }
}
