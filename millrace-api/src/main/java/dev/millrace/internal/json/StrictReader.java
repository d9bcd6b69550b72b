package dev.millrace.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.NameTransformer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads an object as Jackson does, and notes in the same pass which properties the JSON had, for {@link RequiredProperties}
 * to judge. Jackson's own switches can fail on every missing or every unknown property, but not only on both together.
 */
@SuppressWarnings("serial") // Jackson's base classes are serializable, and these are never serialized.
final class StrictReader extends DelegatingDeserializer {
    private final ObjectMapper mapper;

    /** Known once Jackson has resolved the reader, which is before its first use. */
    private volatile PropertyTally.@Nullable Index index;

    /** Known once a value has been read, since a builder's deserializer does not tell what it builds. */
    private volatile @Nullable RequiredProperties required;

    private StrictReader(BeanDeserializerBase reader, ObjectMapper mapper) {
        super(reader);
        this.mapper = mapper;
    }

    static Module module() {
        return new SimpleModule() {
            @Override
            public void setupModule(SetupContext context) {
                ObjectMapper mapper = context.getOwner();
                context.addBeanDeserializerModifier(new BeanDeserializerModifier() {
                    @Override
                    public JsonDeserializer<?> modifyDeserializer(
                            DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
                        return JavaTypes.isFromJdk(type.getBeanClass()) ? reader : around(reader, mapper);
                    }
                });
            }
        };
    }

    private static JsonDeserializer<?> around(JsonDeserializer<?> reader, ObjectMapper mapper) {
        return reader instanceof BeanDeserializerBase bean
                        && !bean.getValueInstantiator().canCreateUsingDelegate()
                ? new StrictReader(bean, mapper)
                : reader;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> reader) {
        return around(reader, mapper);
    }

    /** An unwrapped object is given its neighbours' properties too, so nothing follows from what it does not know. */
    @Override
    @SuppressWarnings("unchecked")
    public JsonDeserializer<Object> unwrappingDeserializer(NameTransformer names) {
        return (JsonDeserializer<Object>) getDelegatee().unwrappingDeserializer(names);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        JsonToken first = parser.currentToken();
        // After a type id, the object has begun already.
        if (first != JsonToken.START_OBJECT && first != JsonToken.FIELD_NAME && first != JsonToken.END_OBJECT) {
            return super.deserialize(parser, context);
        }
        PropertyTally found = new PropertyTally(index());
        if (first == JsonToken.FIELD_NAME) {
            found.name(parser.currentName());
        }
        Object value = super.deserialize(new Watched(parser, found), context);
        if (value != null && !found.isComplete()) {
            RequiredProperties known = required;
            if (known == null) {
                known = new RequiredProperties(mapper, value.getClass());
                required = known;
            }
            known.check(found, value, parser);
        }
        return value;
    }

    private PropertyTally.Index index() {
        PropertyTally.Index known = index;
        if (known == null) {
            known = new PropertyTally.Index((BeanDeserializerBase) getDelegatee());
            index = known;
        }
        return known;
    }

    /** Tells the properties of one object, as they go by. */
    private static final class Watched extends JsonParserDelegate {
        private final PropertyTally found;
        private int depth;

        Watched(JsonParser parser, PropertyTally found) {
            super(parser);
            this.found = found;
        }

        @Override
        public @Nullable JsonToken nextToken() throws IOException {
            JsonToken token = delegate.nextToken();
            if (token == null) {
                return null;
            }
            if (token.isStructStart()) {
                depth++;
            } else if (token.isStructEnd()) {
                depth--;
            } else if (depth == 0 && token == JsonToken.FIELD_NAME) {
                found.name(delegate.currentName());
            } else if (depth == 0
                    && found.wantsPrimitive()
                    && (token == JsonToken.VALUE_NULL
                            || (token == JsonToken.VALUE_STRING
                                    && delegate.getText().isBlank()))) {
                found.noValue();
            }
            return token;
        }

        @Override
        public @Nullable JsonToken nextValue() throws IOException {
            JsonToken token = nextToken();
            return token == JsonToken.FIELD_NAME ? nextToken() : token;
        }

        @Override
        public @Nullable String nextFieldName() throws IOException {
            return nextToken() == JsonToken.FIELD_NAME ? currentName() : null;
        }

        @Override
        public boolean nextFieldName(SerializableString name) throws IOException {
            return name.getValue().equals(nextFieldName());
        }

        @Override
        public @Nullable String nextTextValue() throws IOException {
            return nextToken() == JsonToken.VALUE_STRING ? getText() : null;
        }

        @Override
        public JsonParser skipChildren() throws IOException {
            if (hasToken(JsonToken.START_OBJECT) || hasToken(JsonToken.START_ARRAY)) {
                depth--;
            }
            return super.skipChildren();
        }
    }
}
