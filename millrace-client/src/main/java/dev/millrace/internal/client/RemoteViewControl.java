package dev.millrace.internal.client;

import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.EventJson;
import dev.millrace.internal.wire.StatusJson;
import dev.millrace.log.Event;
import dev.millrace.view.History;
import dev.millrace.view.Part;
import dev.millrace.view.Problems;
import dev.millrace.view.Verification;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewStatus;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Operates a server's view. */
record RemoteViewControl(Server server, Supplier<RemoteLog> log, String view) implements ViewControl {
    private record EventList(List<EventJson> events) {}

    private record Step(EventJson event, History.Effect effect) {}

    private record Steps(List<Step> steps, @Nullable String cursor) {}

    @Override
    public ViewStatus status() {
        return statusOf(Server.get("views", view));
    }

    @Override
    public Problems problems(@Nullable String cursor, int limit) {
        return server.read(problemsCall(cursor, limit), Problems.class);
    }

    @Override
    public Problems buildProblems(@Nullable String cursor, int limit) {
        return server.read(problemsCall(cursor, limit).with("of", "build"), Problems.class);
    }

    @Override
    public List<Event> history(String key, int limit) {
        ApiCall call = Server.get("views", view, "documents", Names.checkId("key", key), "events")
                .with("limit", Limits.checkPageItems(limit));
        return server.<EventList>read(server.scanning(call), EventList.class).events.stream()
                .map(log.get()::present)
                .toList();
    }

    @Override
    public History history(String key, @Nullable String cursor, int limit) {
        ApiCall call = Server.paged(
                Server.get("views", view, "documents", Names.checkId("key", key), "history"), cursor, limit);
        Steps page = server.read(server.scanning(call), Steps.class);
        return new History(
                page.steps.stream()
                        .map(step -> new History.Step(log.get().present(step.event), step.effect))
                        .toList(),
                page.cursor);
    }

    @Override
    public ViewStatus pause(Part part) {
        return statusOf(verb("pause", part));
    }

    @Override
    public ViewStatus resume(Part part) {
        return statusOf(verb("resume", part));
    }

    @Override
    public ViewStatus throttle(Part part, double perSecond) {
        return statusOf(verb("throttle", part).with("rate", Server.spell(perSecond)));
    }

    @Override
    public ViewStatus unthrottle(Part part) {
        return statusOf(verb("throttle", part).with("rate", "off"));
    }

    @Override
    public ViewStatus rebuild() {
        return statusOf(verb("rebuild"));
    }

    @Override
    public ViewStatus rebuild(int generation) {
        return statusOf(verb("rebuild").with("generation", generation));
    }

    @Override
    public ViewStatus reindex() {
        return statusOf(verb("reindex"));
    }

    @Override
    public ViewStatus reindex(int generation) {
        return statusOf(verb("reindex").with("generation", generation));
    }

    @Override
    public ViewStatus rollback() {
        return statusOf(verb("rollback"));
    }

    @Override
    public ViewStatus rollback(int generation) {
        return statusOf(verb("rollback").with("generation", generation));
    }

    @Override
    public ViewStatus switchOver() {
        return statusOf(verb("switch"));
    }

    @Override
    public ViewStatus switchOver(int generation) {
        return statusOf(verb("switch").with("generation", generation));
    }

    @Override
    public ViewStatus cancel() {
        return statusOf(verb("cancel"));
    }

    @Override
    public ViewStatus cancel(int generation) {
        return statusOf(verb("cancel").with("generation", generation));
    }

    @Override
    public Verification verify() {
        return server.read(
                verb("verify").allowing(ApiCall.UNLIMITED).withEffect(ApiCall.Effect.NONE), Verification.class);
    }

    @Override
    public Verification repair() {
        return server.read(verb("verify").with("repair", true).allowing(ApiCall.UNLIMITED), Verification.class);
    }

    @Override
    public void drop() {
        server.send(Server.call("DELETE", "views", view));
    }

    ApiCall problemsCall(@Nullable String cursor, int limit) {
        return Server.paged(Server.get("views", view, "problems"), cursor, limit);
    }

    ViewStatus statusOf(ApiCall call) {
        return server.<StatusJson>read(call, StatusJson.class).toStatus();
    }

    private ApiCall verb(String verb) {
        return Server.post("views", view, verb);
    }

    private ApiCall verb(String verb, Part part) {
        return verb(verb).with("part", Server.spell(part));
    }
}
