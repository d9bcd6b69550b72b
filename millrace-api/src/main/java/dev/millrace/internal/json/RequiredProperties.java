package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.millrace.internal.limit.Spelling;
import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Judges an object whose JSON lacks some of its class's properties. That is fine for one that can be null, and was added
 * later. It is not for a primitive, or if the JSON has something else instead.
 */
final class RequiredProperties {
    private static final int NAMES_CHARACTERS = 200;

    private final ClassProperties properties;

    /** Has a message that names properties and no value. */
    static final class UnfitException extends JsonMappingException {
        private static final long serialVersionUID = 1;

        UnfitException(JsonParser parser, String message) {
            super(parser, message);
        }
    }

    RequiredProperties(ObjectMapper mapper, Class<?> type) {
        this.properties = ClassProperties.of(mapper, type);
    }

    void check(PropertyTally tally, Object value, JsonParser parser) throws UnfitException {
        List<SettableBeanProperty> missing =
                tally.missing().stream().filter(this::isExpected).toList();
        List<String> unknown =
                tally.unknown().stream().filter(name -> !properties.knows(name)).toList();
        if (!missing.isEmpty() && !unknown.isEmpty()) {
            throw new UnfitException(
                    parser,
                    "it lacks " + names(missing) + " and has "
                            + Spelling.shorten(String.join(", ", unknown), NAMES_CHARACTERS)
                            + ", which the class does not know; after a renaming add @JsonAlias or an upcaster, and after a"
                            + " removal name the old property in @JsonIgnoreProperties");
        }
        List<SettableBeanProperty> zeros =
                missing.stream().filter(property -> isMadeUp(property, value)).toList();
        if (!zeros.isEmpty()) {
            throw new UnfitException(
                    parser,
                    "it has no value for " + names(zeros) + ", and a primitive cannot be null; declare a type that can,"
                            + " such as Long, or supply the value with an upcaster");
        }
    }

    /** Returns whether the class's own JSON would have the property, and the class does not say what its absence means. */
    private boolean isExpected(SettableBeanProperty property) {
        Nulls nulls = property.getMetadata().getValueNulls();
        if (property.isIgnorable()
                || property.getInjectableValueId() != null
                || properties.ignored().contains(property.getName())
                || nulls == Nulls.AS_EMPTY
                || nulls == Nulls.SKIP) {
            return false;
        }
        BeanPropertyDefinition written = properties.written().get(property.getName());
        if (written == null) {
            return properties.written().isEmpty();
        }
        JsonInclude.Include inclusion = properties
                .description()
                .findPropertyInclusion(JsonInclude.Value.empty())
                .withOverrides(written.findInclusion())
                .getValueInclusion();
        return inclusion != JsonInclude.Include.NON_DEFAULT && inclusion != JsonInclude.Include.CUSTOM;
    }

    /** Returns whether a missing property now holds a zero that nobody chose, as a bean's initializer would. */
    private boolean isMadeUp(SettableBeanProperty property, Object value) {
        Class<?> type = property.getType().getRawClass();
        BeanPropertyDefinition written = properties.written().get(property.getName());
        if (!type.isPrimitive() || property instanceof CreatorProperty || written == null) {
            return type.isPrimitive();
        }
        AnnotatedMember getter = written.getAccessor();
        getter.fixAccess(true);
        return Array.get(Array.newInstance(type, 1), 0).equals(getter.getValue(value));
    }

    private static String names(List<SettableBeanProperty> properties) {
        return properties.stream().map(SettableBeanProperty::getName).sorted().collect(Collectors.joining(", "));
    }
}
