package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import java.io.IOException;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** Refuses a number for a time, a date or a duration, where Jackson would guess its unit. {@link JsonFormat} lifts that. */
@SuppressWarnings("serial") // Jackson's base classes are serializable, and these are never serialized.
final class TimeReader extends DelegatingDeserializer {
    private TimeReader(JsonDeserializer<?> reader) {
        super(reader);
    }

    static Module module() {
        return new SimpleModule().setDeserializerModifier(new BeanDeserializerModifier() {
            @Override
            public JsonDeserializer<?> modifyDeserializer(
                    DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
                boolean isJacksons = reader.getClass().getPackage().equals(InstantDeserializer.class.getPackage());
                return isJacksons && type.getBeanClass() != Year.class ? new TimeReader(reader) : reader;
            }
        });
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> reader) {
        return new TimeReader(reader);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonDeserializer<?> reader = super.createContextual(context, property);
        return property != null && property.getAnnotation(JsonFormat.class) != null ? reader.getDelegatee() : reader;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        if (parser.currentToken().isNumeric()) {
            throw new RequiredProperties.UnfitException(
                    parser,
                    "it is a number, whose unit is unknown; convert it with an upcaster, or give the unit with @JsonFormat");
        }
        return super.deserialize(parser, context);
    }
}
