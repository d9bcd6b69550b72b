package dev.millrace.server.http;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** A whole reply, ready to send. A client that takes it slowly holds its bytes but no thread. */
record Reply(int status, Map<String, String> headers, Chunks body) implements Answer {

    static Reply json(Object value) {
        return new Reply(200, Map.of("Content-Type", "application/json"), ReplyJson.write(value));
    }

    static Reply of(String contentType, byte[] content) {
        var body = new Chunks();
        body.write(content, 0, content.length);
        return new Reply(200, Map.of("Content-Type", contentType), body);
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
    public CompletableFuture<Void> send(HttpServletResponse response, Pace pace) {
        response.setStatus(status);
        response.setContentType(null);
        headers.forEach(response::setHeader);
        var sent = new CompletableFuture<Void>();
        if (body.size() == 0) {
            sent.complete(null);
            return sent;
        }
        try {
            response.setContentLengthLong(body.size());
            ServletOutputStream out = response.getOutputStream();
            out.setWriteListener(new Sender(out, body.pieces().iterator(), pace, sent));
        } catch (IOException e) {
            sent.completeExceptionally(e);
        }
        return sent;
    }

    private record Sender(ServletOutputStream out, Iterator<byte[]> pieces, Pace pace, CompletableFuture<Void> sent)
            implements WriteListener {
        @Override
        public void onWritePossible() throws IOException {
            while (!sent.isDone() && out.isReady()) {
                if (!pieces.hasNext()) {
                    sent.complete(null);
                    return;
                }
                byte[] piece = pieces.next();
                if (pace.keptAfter(piece.length)) {
                    out.write(piece);
                } else {
                    sent.completeExceptionally(new TimeoutException("the client takes the reply too slowly"));
                }
            }
        }

        @Override
        public void onError(Throwable failure) {
            sent.completeExceptionally(failure);
        }
    }
}
