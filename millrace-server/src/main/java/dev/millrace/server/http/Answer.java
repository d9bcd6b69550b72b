package dev.millrace.server.http;

import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.CompletableFuture;

/** What a route answers with: a whole reply, or a live stream. */
interface Answer {
    int status();

    /** Returns the bytes that it holds until the client has taken them. */
    long size();

    /** Starts sending, without blocking. The result fails if the client has gone or is too slow. */
    CompletableFuture<Void> send(HttpServletResponse response, Pace pace);
}
