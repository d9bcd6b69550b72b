package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a live query. It speaks HTTP/1.0, so that the lines come without chunk headers between them. */
final class PageSubscriber implements AutoCloseable {
    final Wire wire;

    /** @param field the line before the data */
    record Message(String field, String data) {
        boolean isStale() {
            return JsonCodec.tree(Json.parse(data)).has("stale");
        }
    }

    PageSubscriber(Client client, String target, String... headers) {
        wire = client.wire(Wire.get(target, headers).replace("HTTP/1.1", "HTTP/1.0"));
        assertThat(wire.response().ok().header("Content-Type")).startsWith("text/event-stream");
    }

    Message next() {
        String field = wire.lines()
                .filter(line -> !line.isEmpty() && !line.startsWith(":"))
                .findFirst()
                .orElseThrow();
        String data = wire.line();
        assertThat(data).startsWith("data: ");
        return new Message(field, data.substring("data: ".length()));
    }

    Message until(Predicate<Message> wanted) {
        return Stream.generate(this::next).filter(wanted).findFirst().orElseThrow();
    }

    Message current() {
        return until(message -> !message.isStale());
    }

    @Override
    public void close() {
        wire.close();
    }
}
