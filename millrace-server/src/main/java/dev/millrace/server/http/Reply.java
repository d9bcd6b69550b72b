package dev.millrace.server.http;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A whole reply, ready to send. A client that takes it slowly holds its bytes but no thread. */
record Reply(int status, Map<String, String> headers, Chunks body) implements Answer {

    static Reply json(Object value) {
        return new Reply(200, Map.of("Content-Type", "application/json"), ReplyJson.write(value));
    }

    static Reply of(String contentType, byte[] content) {
        return new Reply(200, Map.of("Content-Type", contentType), new Chunks().add(content));
    }

    static Reply noContent() {
        return new Reply(204, Map.of(), new Chunks());
    }

    Reply withHeader(String name, String value) {
        var all = new HashMap<>(headers);
        all.put(name, value);
        return new Reply(status, all, body);
    }

    @Override
    public long size() {
        return body.size();
    }

    @Override
    public CompletableFuture<Void> send(Response response) {
        response.setStatus(status);
        headers.forEach(response.getHeaders()::put);
        if (body.size() > 0) {
            response.getHeaders().put("Content-Length", body.size());
        }
        return Callback.Completable.with(sent -> Content.copy(body.source(), response, sent));
    }
}
