package dev.millrace.internal.wire;

import dev.millrace.internal.limit.Limits;

/** What the server and the client must agree on, beyond the routes. */
public final class Protocol {
    /** Rises with each release that adds something that its client relies on. 0.1.0 was level 1. */
    public static final int LEVEL = 2;

    /** Every route takes it. A server below that level refuses the call before it does anything. */
    public static final String LEVEL_PARAMETER = "api";

    /** With the value {@code GET}, makes a POST stand for a GET whose query is too long for an address. */
    public static final String METHOD_OVERRIDE = "X-HTTP-Method-Override";

    /** In a 404: what the call names exists, and has no such event, document or entry. */
    public static final String ABSENT = "absent";

    /** In a 503: the server is stopping, and has not looked at the request. */
    public static final String STOPPING = "stopping";

    /** The largest body. The largest append fits, with its ids and in base64. */
    public static final int BODY_BYTES = 2 * Limits.APPEND_BYTES;

    private Protocol() {}
}
