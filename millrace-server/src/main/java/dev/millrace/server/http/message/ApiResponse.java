package dev.millrace.server.http.message;

import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.server.Response;

/** What a route answers with: a complete reply, or a live stream. */
public interface ApiResponse {
    default int status() {
        return 200;
    }

    /** Returns how many bytes it holds in memory until the client has read them. */
    default long size() {
        return 0;
    }

    /** Starts sending, without blocking. The result fails if the client has gone or is too slow. */
    CompletableFuture<Void> send(Response response);
}
