package dev.millrace.internal.http;

import dev.millrace.internal.wire.WireJson;
import java.net.http.HttpHeaders;

/** A server's answer. The body of a stream is empty, since that goes elsewhere. */
@SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
public record Reply(int status, HttpHeaders headers, byte[] body) {
    /** Reads the body as a type, which for a generic one has these arguments. */
    public <T> T as(Class<? super T> type, Class<?>... arguments) {
        return WireJson.read(body, type, arguments);
    }

    boolean isJson() {
        return headers.firstValue("Content-Type").orElse("").contains("json");
    }
}
