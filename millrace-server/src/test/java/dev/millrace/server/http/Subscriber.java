package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

/** Reads a live stream. It speaks HTTP/1.0, so that the lines come without chunk headers between them. */
final class Subscriber implements AutoCloseable {
    final Wire wire;

    /** The id with which the stream opened. */
    final String start;

    record Message(String id, String data) {}

    Subscriber(Client client, String query, String... headers) {
        wire = client.wire(Wire.get("/events/live?" + query, headers).replace("HTTP/1.1", "HTTP/1.0"));
        assertThat(wire.response().ok().header("Content-Type")).startsWith("text/event-stream");
        start = wire.line().replaceFirst("^id: ", "");
        assertThat(wire.line()).isEmpty();
    }

    Message next() {
        String id =
                wire.lines().filter(line -> line.startsWith("id: ")).findFirst().orElseThrow();
        String data = wire.line();
        assertThat(data).startsWith("data: ");
        assertThat(wire.line()).isEmpty();
        return new Message(id.substring("id: ".length()), data.substring("data: ".length()));
    }

    @Override
    public void close() {
        wire.close();
    }
}
