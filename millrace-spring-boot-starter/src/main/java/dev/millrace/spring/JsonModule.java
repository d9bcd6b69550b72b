package dev.millrace.spring;

import dev.millrace.json.Json;
import java.io.ByteArrayOutputStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.module.SimpleModule;

/** Lets Boot's Jackson 3 read {@link Json}, so that controllers can take it with every digit. */
final class JsonModule extends SimpleModule {
    private static final long serialVersionUID = 1;
    private static final JsonFactory FACTORY = new JsonFactory();

    JsonModule() {
        super("millrace");

        addDeserializer(Json.class, new JsonReader());
    }

    private static final class JsonReader extends ValueDeserializer<Json> {
        @Override
        public Json deserialize(JsonParser parser, DeserializationContext context) {
            var bytes = new ByteArrayOutputStream();
            try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
                out.copyCurrentStructureExact(parser);
            }
            return Json.parse(bytes.toByteArray());
        }
    }
}
