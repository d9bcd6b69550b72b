package dev.millrace.server.http.message;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.log.Event;
import java.io.IOException;

/** The JSON form of an event in replies, live streams, exports and backups. */
public final class EventJson {
    private EventJson() {}

    /** Writes one object. JSON data is written exactly as it was appended; bytes go as {@code dataBase64}. */
    public static void write(Event event, JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeStringField("stream", event.stream().value());
        out.writeNumberField("version", event.version().value());
        out.writeStringField("position", event.position().toString());
        out.writeStringField("id", event.id());
        out.writeStringField("type", event.type());
        out.writeStringField("time", event.time().toString());
        out.writeStringField("recordedAt", event.recordedAt().toString());
        if (event.payload().isBinary()) {
            out.writeBinaryField("dataBase64", event.payload().bytes());
        } else {
            out.writeFieldName("data");
            out.writeRawValue(event.data().toString());
        }
        out.writeFieldName("metadata");
        out.writeRawValue(event.metadata().toString());
        out.writeEndObject();
    }
}
