package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.millrace.json.Json;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Recognises the types of which every value is read back equal, so that none needs to be tried: records of scalars, lists,
 * sets, maps and other such records.
 */
final class PlainTypes {
    private static final Set<Class<?>> KEYS =
            Set.of(String.class, Integer.class, Long.class, UUID.class, LocalDate.class);
    private static final Set<Class<?>> SCALARS = Set.of(
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            Instant.class,
            Duration.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            ZonedDateTime.class,
            Json.class);
    private static final Set<Class<?>> HOLDERS = Set.of(List.class, Set.class, Collection.class, Optional.class);

    private final ObjectMapper mapper;
    private final Set<JavaType> met = new HashSet<>();

    private PlainTypes(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    static boolean isPlain(ObjectMapper mapper, Class<?> type) {
        return new PlainTypes(mapper).isPlain(mapper.constructType(type));
    }

    private boolean isPlain(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (raw.isPrimitive() || SCALARS.contains(raw) || isPlainKey(raw)) {
            return true;
        }
        if (raw.isArray() || HOLDERS.contains(raw)) {
            return isPlain(type.getContentType());
        }
        if (raw == Map.class) {
            return isPlainKey(type.getKeyType().getRawClass()) && isPlain(type.getContentType());
        }
        return raw.isRecord() && (!met.add(type) || (isUncustomised(raw) && hasPlainProperties(type)));
    }

    private boolean hasPlainProperties(JavaType record) {
        Set<String> components = Arrays.stream(record.getRawClass().getRecordComponents())
                .map(RecordComponent::getName)
                .collect(Collectors.toCollection(HashSet::new));
        for (BeanPropertyDefinition property :
                mapper.getSerializationConfig().introspect(record).findProperties()) {
            // A getter beside the components is only written, unless it is of a collection, which Jackson tries to
            // fill.
            boolean isPlain = components.remove(property.getInternalName())
                    ? isPlain(property.getPrimaryType())
                    : !property.getPrimaryType().isContainerType();
            if (!isPlain) {
                return false;
            }
        }
        return components.isEmpty();
    }

    private static boolean isPlainKey(Class<?> type) {
        return KEYS.contains(type) || (type.isEnum() && isUncustomised(type));
    }

    private static boolean isUncustomised(Class<?> type) {
        return JavaTypes.elements(type)
                .flatMap(element -> JavaTypes.annotations(element).stream())
                .allMatch(PlainTypes::losesNothing);
    }

    private static boolean losesNothing(Annotation annotation) {
        return !JavaTypes.isFromJackson(annotation.annotationType())
                || annotation instanceof JsonAlias
                || annotation instanceof JsonPropertyOrder
                || (annotation instanceof JsonProperty property && property.access() == JsonProperty.Access.AUTO);
    }
}
