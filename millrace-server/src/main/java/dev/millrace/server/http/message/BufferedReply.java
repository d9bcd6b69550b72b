package dev.millrace.server.http.message;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** A complete reply in memory. A client that reads it slowly holds its bytes but no thread. */
public record BufferedReply(int status, Map<String, String> headers, ChunkedBuffer body) implements ApiResponse {

    public static BufferedReply json(Object value) {
        return new BufferedReply(200, Map.of("Content-Type", "application/json"), ReplyJson.write(value));
    }

    public static BufferedReply of(String contentType, byte[] content) {
        return new BufferedReply(200, Map.of("Content-Type", contentType), new ChunkedBuffer().add(content));
    }

    public static BufferedReply noContent() {
        return new BufferedReply(204, Map.of(), new ChunkedBuffer());
    }

    public BufferedReply withHeader(String name, String value) {
        var all = new HashMap<>(headers);
        all.put(name, value);
        return new BufferedReply(status, all, body);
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
