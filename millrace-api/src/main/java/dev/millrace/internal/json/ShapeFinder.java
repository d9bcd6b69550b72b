package dev.millrace.internal.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import com.fasterxml.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works a {@link TypeShape} out from the serializers that a mapper would use. */
final class ShapeFinder {
    /** Beyond this many paths, a type is described only once. Types that refer to each other would otherwise explode. */
    private static final int PATHS_IN_FULL = 500;

    private final ObjectMapper mapper;
    private final SerializerProvider serializers;
    private final Map<String, String> kinds = new HashMap<>();
    private final Map<JavaType, String> enclosing = new HashMap<>();
    private final Map<JavaType, String> seen = new HashMap<>();

    private ShapeFinder(ObjectMapper mapper) {
        this.mapper = mapper;
        this.serializers = mapper.getSerializerProviderInstance();
    }

    /** Returns nothing for a type that takes any object, such as {@link Json} or a map. */
    static Optional<TypeShape> find(ObjectMapper mapper, Class<?> type) {
        var finder = new ShapeFinder(mapper);
        finder.describe("", mapper.constructType(type), null);
        boolean isTyped = finder.kinds.remove("", TypeShape.OBJECT) || TypeShape.CHOICE.equals(finder.kinds.get(""));
        return isTyped ? Optional.of(new TypeShape(finder.kinds)) : Optional.empty();
    }

    private void describe(String path, JavaType type, @Nullable BeanPropertyWriter property) {
        String earlier = (kinds.size() > PATHS_IN_FULL ? seen : enclosing).get(type);
        if (earlier != null) {
            kinds.put(path, TypeShape.LIKE + (earlier.isEmpty() ? "the whole" : earlier));
            return;
        }
        try {
            if (property != null && hasOwnSerializer(property)) {
                kinds.put(path, scalarKind(property.getSerializer(), type));
            } else if (type.isReferenceType()) {
                describe(path, type.getContentType(), null);
            } else if (serializers.findTypeSerializer(type) != null && !type.isFinal()) {
                describeChoice(path, type);
            } else {
                describeValue(path, type, property);
            }
        } catch (JsonMappingException unwritable) {
            // Writing a value says what is wrong with the type.
            kinds.put(path, TypeShape.ANY);
        }
    }

    private void describeValue(String path, JavaType type, @Nullable BeanProperty property)
            throws JsonMappingException {
        JsonSerializer<?> serializer = serializers.findPrimaryPropertySerializer(type, property);
        if (serializer instanceof BeanSerializerBase bean && !type.isAbstract()) {
            boolean takesAny = introspect(type).findAnyGetter() != null;
            kinds.put(path, takesAny ? TypeShape.MAP : TypeShape.OBJECT);
            seen.putIfAbsent(type, path);
            enclosing.put(type, path);
            describeProperties(path, bean);
            enclosing.remove(type);
        } else if (type.isMapLikeType()) {
            kinds.put(path, TypeShape.MAP);
            describe(path + ".*", type.getContentType(), null);
        } else if (type.hasRawClass(byte[].class) || type.hasRawClass(char[].class)) {
            kinds.put(path, "string");
        } else if (type.isContainerType()) {
            kinds.put(path, TypeShape.ARRAY);
            describe(path + "[]", type.getContentType(), null);
        } else {
            kinds.put(path, scalarKind(serializer, type));
        }
    }

    private void describeProperties(String path, BeanSerializerBase bean) {
        List<BeanPropertyWriter> properties = new ArrayList<>();
        bean.properties().forEachRemaining(each -> properties.add((BeanPropertyWriter) each));
        properties.sort(Comparator.comparing(BeanPropertyWriter::getName));
        for (BeanPropertyWriter property : properties) {
            describe(
                    path.isEmpty() ? property.getName() : path + "." + property.getName(),
                    property.getType(),
                    property);
            if (property.isUnwrapping()) {
                // Its properties lie among those of the enclosing object.
                kinds.put(path, TypeShape.CHOICE);
            }
        }
    }

    private void describeChoice(String path, JavaType type) throws JsonMappingException {
        Map<String, Class<?>> subtypes = new TreeMap<>();
        for (NamedType each : mapper.getSubtypeResolver()
                .collectAndResolveSubtypesByClass(
                        mapper.getSerializationConfig(), introspect(type).getClassInfo())) {
            subtypes.put(each.hasName() ? each.getName() : each.getType().getSimpleName(), each.getType());
        }
        kinds.put(path, TypeShape.CHOICE);
        seen.putIfAbsent(type, path);
        for (Map.Entry<String, Class<?>> each : subtypes.entrySet()) {
            JavaType subtype = mapper.constructType(each.getValue());
            if (!subtype.isAbstract()) {
                enclosing.put(type, path);
                describeValue(path + "<" + each.getKey() + ">", subtype, null);
            }
        }
        enclosing.remove(type);
    }

    private boolean hasOwnSerializer(BeanPropertyWriter property) {
        return property.hasSerializer()
                && property.getMember() != null
                && serializers.getAnnotationIntrospector().findSerializer(property.getMember()) != null;
    }

    private BeanDescription introspect(JavaType type) {
        return mapper.getSerializationConfig().introspect(type);
    }

    private String scalarKind(JsonSerializer<?> serializer, JavaType type) throws JsonMappingException {
        var visitor = new KindVisitor(serializers);
        // A serializer of the application's own inherits an answer that need not be true.
        if (JavaTypes.isFromJackson(serializer.getClass())) {
            serializer.acceptJsonFormatVisitor(visitor, type);
        }
        return visitor.kind;
    }

    private static final class KindVisitor extends JsonFormatVisitorWrapper.Base {
        private String kind = TypeShape.ANY;

        KindVisitor(SerializerProvider serializers) {
            super(serializers);
        }

        @Override
        public @Nullable JsonStringFormatVisitor expectStringFormat(JavaType type) {
            kind = "string";
            return null;
        }

        @Override
        public @Nullable JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
            kind = "number";
            return null;
        }

        @Override
        public @Nullable JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
            kind = "integer";
            return null;
        }

        @Override
        public @Nullable JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
            kind = "boolean";
            return null;
        }
    }
}
