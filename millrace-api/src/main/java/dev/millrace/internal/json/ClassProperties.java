package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a class says of its properties.
 *
 * @param written those that it writes, by their names in JSON
 * @param ignored the names that it skips on purpose when it reads
 * @param takesAny whether it has a use for names that are not among these, or has said to ignore them all
 */
record ClassProperties(
        BeanDescription description,
        Map<String, BeanPropertyDefinition> written,
        Set<String> ignored,
        boolean takesAny) {

    static ClassProperties of(ObjectMapper mapper, Class<?> type) {
        JavaType resolved = mapper.constructType(type);
        BeanDescription writing = mapper.getSerializationConfig().introspect(resolved);
        BeanDescription reading = mapper.getDeserializationConfig().introspect(resolved);
        JsonIgnoreProperties.Value named = JsonIgnoreProperties.Value.empty()
                .withOverrides(
                        mapper.getDeserializationConfig().getDefaultPropertyIgnorals(type, reading.getClassInfo()));
        boolean takesAny = named.getIgnoreUnknown() || reading.findAnySetterAccessor() != null;
        Map<String, BeanPropertyDefinition> written = new HashMap<>();
        for (BeanPropertyDefinition property : writing.findProperties()) {
            if (!property.couldSerialize()
                    || named.findIgnoredForSerialization().contains(property.getName())) {
                continue;
            }
            written.put(property.getName(), property);
            takesAny |= mapper.getSerializationConfig()
                            .getAnnotationIntrospector()
                            .findUnwrappingNameTransformer(property.getAccessor())
                    != null;
        }
        Set<String> ignored = new HashSet<>(named.getIgnored());
        ignored.addAll(reading.getIgnoredPropertyNames());
        return new ClassProperties(writing, written, ignored, takesAny);
    }

    boolean knows(String name) {
        return takesAny || written.containsKey(name) || ignored.contains(name);
    }
}
