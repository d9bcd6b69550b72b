package dev.millrace;

import dev.millrace.failure.Code;
import dev.millrace.internal.consumer.Consumers;
import dev.millrace.internal.consumer.SavedConsumer;
import dev.millrace.internal.log.notice.ErasureRequest;
import dev.millrace.internal.removal.RequestCopies;
import dev.millrace.internal.view.ViewEngine;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.log.Matches;
import dev.millrace.log.Position;
import dev.millrace.view.DocumentType;
import dev.millrace.view.ViewReader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a server needs, beyond the API, to give clients in other processes the same guarantees. Applications have no use for it. */
public final class ClientSupport {
    private final Components components;
    private final Function<String, ViewEngine> viewsWith;

    ClientSupport(Components components, Function<String, ViewEngine> viewsWith) {
        this.components = components;
        this.viewsWith = viewsWith;
    }

    /**
     * Returns the next matching events as soon as there are any, for a subscription whose place the caller keeps. It returns
     * none once the time is up, or after a long stretch of the log without a match.
     *
     * @param since what retention has deleted up to here is not missed. A subscriber from the start gives the head that it
     *     first saw, and any other {@link Position#START}
     */
    public Matches poll(Filter filter, Position after, Position since, Duration patience) {
        return components.log().poll(filter, after, since, patience);
    }

    /** Returns how many requests to erase the reads so far have known of. A decision depends on that number. */
    public long erasureRequests() {
        return components.log().reader().notices().erasures();
    }

    /** Returns the name of the source of each view that has one, even one that has been dropped. */
    public Map<String, String> sourcesOfViews() {
        return components.viewsIfAny().map(ViewEngine::sourceNames).orElse(Map.of());
    }

    /** Returns the {@code store} by which the list of sites names this member's own, if it is one. */
    public Optional<String> ownSite() {
        return components.erasures().ownStore();
    }

    /**
     * Returns a reader of the generation that a reader of this type would get. A document that needs a conversion comes as
     * {@code [version, document]}.
     */
    public ViewReader<Json> view(String name, DocumentType type) {
        return view(name, type, Function.identity());
    }

    <T> ViewReader<T> view(String name, DocumentType type, Function<Json, T> decoder) {
        return new BoundedReader<>(viewsWith.apply(name).reader(name, type, decoder), components.queries());
    }

    /** Returns this site's name and its consumers, for a backup. */
    public Json savedConsumers() {
        return Json.of(Map.of(
                "site",
                components.site(),
                "consumers",
                components.consumersIfAny().map(Consumers::save).orElse(List.of())));
    }

    /** Stores an array of a backup's consumers, whose positions have been made this log's, in the place of any with those names. */
    public void restoreConsumers(Json consumers) {
        List<SavedConsumer> saved = Arrays.asList(consumers.as(SavedConsumer[].class));
        if (saved.contains(null)) {
            throw Code.INVALID_INPUT.failure("a consumer is null; give each as the backup has it");
        }
        saved.forEach(components::restore);
    }

    /** Returns a page of the requests to erase, of which a backup's consumers may have yet to hear. */
    public Json savedErasures(long from) {
        return Json.of(Map.of("requests", new RequestCopies(components.log()).read(from)));
    }

    /** Appends one of those to a restored log. */
    public void restoreErasure(Json request) {
        new RequestCopies(components.log()).restore(request.as(ErasureRequest.class));
    }

    /** Returns the log's id. A log that has been made anew gives the same positions to other events. */
    public String logId() {
        return components.log().reader().id();
    }
}
