package dev.millrace.server.http;

import dev.millrace.Millrace;
import dev.millrace.api.MillraceApi;

class EmbeddedApiTest extends ApiContract {
    @Override
    Millrace.Builder engine(Millrace.Builder builder) {
        return builder.events(EVENTS).jacksonModule(MODULE);
    }

    @Override
    MillraceApi open(Millrace started) {
        return started;
    }
}
