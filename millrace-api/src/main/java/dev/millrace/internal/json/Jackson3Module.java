package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import dev.millrace.failure.Code;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Meets classes that were written for Jackson 3. As there, a sealed type needs no list of its subtypes. Jackson 3's own
 * annotations name code that cannot run here, so they are refused: ignoring one could store a secret in the clear.
 */
@SuppressWarnings("serial") // Jackson's base classes are serializable, and these are never serialized.
final class Jackson3Module extends SimpleModule {
    private static final String JACKSON_3 = "tools.jackson.";

    @Override
    public void setupModule(SetupContext context) {
        context.appendAnnotationIntrospector(new SealedSubtypes());
        context.addBeanSerializerModifier(new CheckedWriters());
        context.addBeanDeserializerModifier(new CheckedReaders());
    }

    /** Checks a class, unless the application has given it a serializer or deserializer of its own. */
    private static <H> H checked(BeanDescription type, H handler) {
        if (JavaTypes.isFromJackson(handler.getClass()) || handler instanceof StrictReader) {
            JavaTypes.elements(type.getBeanClass()).forEach(element -> check(type.getBeanClass(), element));
        }
        return handler;
    }

    private static void check(Class<?> type, AnnotatedElement element) {
        List<String> names = JavaTypes.annotations(element).stream()
                .map(Annotation::annotationType)
                .map(Class::getName)
                .toList();
        for (String name : names) {
            String counterpart = name.replace(JACKSON_3, JavaTypes.JACKSON_2);
            if (name.startsWith(JACKSON_3) && !names.contains(counterpart)) {
                throw Code.INVALID_INPUT.failure(type.getName() + " has Jackson 3's @" + name
                        + ", and Millrace stores with Jackson 2; put @" + counterpart + " beside it or in its place");
            }
        }
    }

    private static final class SealedSubtypes extends NopAnnotationIntrospector {
        @Override
        public @Nullable List<NamedType> findSubtypes(Annotated type) {
            return type instanceof AnnotatedClass
                            && type.getRawType().isSealed()
                            && !type.hasAnnotation(JsonSubTypes.class)
                    ? Arrays.stream(type.getRawType().getPermittedSubclasses())
                            .map(NamedType::new)
                            .toList()
                    : null;
        }
    }

    private static final class CheckedWriters extends BeanSerializerModifier {
        @Override
        public JsonSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription type, JsonSerializer<?> writer) {
            return checked(type, writer);
        }

        @Override
        public JsonSerializer<?> modifyKeySerializer(
                SerializationConfig config, JavaType key, BeanDescription type, JsonSerializer<?> writer) {
            return checked(type, writer);
        }

        @Override
        public JsonSerializer<?> modifyCollectionSerializer(
                SerializationConfig config, CollectionType collection, BeanDescription type, JsonSerializer<?> writer) {
            return checked(type, writer);
        }

        @Override
        public JsonSerializer<?> modifyMapSerializer(
                SerializationConfig config, MapType map, BeanDescription type, JsonSerializer<?> writer) {
            return checked(type, writer);
        }
    }

    private static final class CheckedReaders extends BeanDeserializerModifier {
        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription type, JsonDeserializer<?> reader) {
            return checked(type, reader);
        }

        @Override
        public JsonDeserializer<?> modifyEnumDeserializer(
                DeserializationConfig config, JavaType constants, BeanDescription type, JsonDeserializer<?> reader) {
            return checked(type, reader);
        }
    }
}
