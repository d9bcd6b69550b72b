package dev.millrace.acceptance.overload;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import java.util.ArrayList;
import java.util.List;

/** Reads back what a server has in its log. */
final class Written {
    private Written() {}

    /** Returns the ids of the events of the streams with a prefix, in log order. */
    static List<String> ids(Http http, String streams) {
        List<String> ids = new ArrayList<>();
        for (String from = ""; ; ) {
            JsonNode page = http.get("/events?limit=4096&streams=" + streams + "&from=" + from)
                    .ok();
            page.get("events").forEach(event -> ids.add(event.get("id").asText()));
            if (page.get("end").asBoolean()) {
                return ids;
            }
            from = page.get("next").asText();
        }
    }
}
