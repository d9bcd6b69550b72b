package dev.millrace.internal.client;

import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.wire.ConsumerJson;
import dev.millrace.log.Position;
import dev.millrace.view.Problem;
import dev.millrace.view.Problems;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Operates a consumer through a server. */
record RemoteConsumerControl(Server server, String name) implements ConsumerControl {
    @Override
    public ConsumerStatus status() {
        return server.<ConsumerJson>read(Server.get("consumers", name), ConsumerJson.class)
                .toStatus();
    }

    @Override
    public Problems problems(@Nullable String cursor, int limit) {
        return server.read(Server.paged(Server.get("consumers", name, "problems"), cursor, limit), Problems.class);
    }

    @Override
    public void awaitCaughtUp(Duration patience) {
        server.send(Server.waiting(Server.get("consumers", name), patience));
    }

    @Override
    public void pause() {
        server.send(verb("pause"));
    }

    @Override
    public void resume() {
        server.send(verb("resume"));
    }

    @Override
    public void throttle(double perSecond) {
        server.send(verb("throttle").with("rate", Server.spell(perSecond)));
    }

    @Override
    public void unthrottle() {
        server.send(verb("throttle").with("rate", "off"));
    }

    @Override
    public void reset(Position after) {
        server.send(verb("reset").with("to", after));
    }

    @Override
    public void skip(String stream) {
        server.send(verb("skip").with("stream", Names.checkId("stream", stream)));
    }

    @Override
    public void skip(Problem problem) {
        server.send(verb("skip")
                .with("stream", Names.checkId("stream", problem.key()))
                .with("eventStream", problem.stream())
                .with("eventVersion", problem.version()));
    }

    @Override
    public void drop() {
        server.send(Server.call("DELETE", "consumers", name));
    }

    private ApiCall verb(String verb) {
        return Server.post("consumers", name, verb);
    }
}
