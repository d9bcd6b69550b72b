package dev.millrace.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.document.Document;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.view.Problem;
import dev.millrace.view.View;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Tests a view's fold with no server, store or thread: given these events, expect this document. It routes and folds
 * with the code that a running view uses. For one thread.
 *
 * <pre>{@code
 * ViewScenario.of(orders)
 *     .given("order-1", new Placed("ada", "blue kettle"), new Paid(5))
 *     .expect("order-1", new Order("ada", "blue kettle", 5));
 * }</pre>
 *
 * @param <T> the type of the view's documents
 */
public final class ViewScenario<T> {
    private final BoundView<T> view;
    private final EventMapping mapping;
    private final Projection projection;
    private final ScenarioLog log;
    private final Map<String, Document> documents = new TreeMap<>();
    private final Map<String, Event> lastEvents = new HashMap<>();

    private ViewScenario(View<T> view, EventMapping mapping) {
        this.mapping = mapping;
        this.log = new ScenarioLog(mapping);
        this.view = BoundView.of(view, mapping);
        this.projection = this.view.projection();
    }

    /** Begins with an empty log. */
    public static <T> ViewScenario<T> of(View<T> view) {
        return of(view, Events.of());
    }

    /** Begins with an empty log, and with the registry and the Jackson modules that the application gives its builder. */
    public static <T> ViewScenario<T> of(View<T> view, Events events, Module... modules) {
        return new ViewScenario<>(view, new EventMapping(events, Mapping.with(List.of(modules))));
    }

    /**
     * Appends records or {@link NewEvent}s, given singly or in lists, to a stream. The log's first event is recorded one second after the epoch,
     * and each other a second later, so every run is the same.
     */
    public ViewScenario<T> given(String stream, Object... appended) {
        for (Event event : log.add(mapping.append(stream, Expected.any(), appended))) {
            for (String key : projection.keysOf(event)) {
                // One at a time, so that a document that does not survive being stored and read back shows up.
                documents.put(key, projection.fold(stored(key), List.of(event)));
                lastEvents.put(key, event);
            }
        }
        return this;
    }

    /** Asserts that a key has this document: a record, map or {@link Json} that means the same as JSON. */
    public ViewScenario<T> expect(String key, Object document) {
        assertThat(unparked(key))
                .as("the document of %s", key)
                .usingEquals(Json::sameValue)
                .isEqualTo(mapping.json().writeUnchecked(document));
        return this;
    }

    /** Asserts that a key has no document: it never had one, or it was deleted. */
    public ViewScenario<T> expectNone(String key) {
        return expect(key, Json.NULL);
    }

    /** Asserts that a key's fold failed, with a message that holds the given text. */
    public ViewScenario<T> expectParked(String key, String cause) {
        assertThat(stored(key).state()).as("the state of %s", key).isEqualTo(Document.State.PARKED);
        assertThat(Projection.problemOf(stored(key).body()).message()).contains(cause);
        return this;
    }

    /** Returns the documents that are present, in order of key. */
    public Map<String, T> documents() {
        var present = new LinkedHashMap<String, T>();
        documents.values().stream()
                .filter(document -> document.state() == Document.State.PRESENT)
                .forEach(document -> present.put(document.key(), view.decode(document.body())));
        return present;
    }

    /** Returns the failed folds and keys, and the values that do not fit their declared fields. */
    public List<Problem> problems() {
        return documents.values().stream().flatMap(this::problemsOf).toList();
    }

    private Stream<Problem> problemsOf(Document document) {
        if (document.state() == Document.State.PARKED) {
            return Stream.of(Projection.problemOf(document.body()));
        }
        Event last = requireNonNull(lastEvents.get(document.key()));
        return view.outline().schema().read(document.body()).misfits().stream()
                .map(misfit -> new Problem(document.key(), last.stream(), last.version(), misfit));
    }

    private Document stored(String key) {
        return documents.getOrDefault(key, Document.unborn(key));
    }

    private Json unparked(String key) {
        Document document = stored(key);
        if (document.state() == Document.State.PARKED) {
            throw new AssertionError(key + " is parked: " + Projection.problemOf(document.body()));
        }
        return document.body();
    }
}
