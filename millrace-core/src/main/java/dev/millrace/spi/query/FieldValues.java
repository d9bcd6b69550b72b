package dev.millrace.spi.query;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one document holds in each field of a {@link Schema}. */
public final class FieldValues {
    private final List<Field> fields;
    private final List<List<Object>> values;
    private final BitSet misfits = new BitSet(0);

    private final Set<String> separate;
    private Map<String, List<FieldValues>> elements = Map.of();

    private FieldValues(List<Field> fields, Set<String> separate) {
        this.fields = fields;
        this.separate = separate;
        this.values = new ArrayList<>(Collections.nCopies(fields.size(), List.of()));
    }

    /** Reads a document. Objects at the separate paths, which end with a dot, keep their values in {@link #elements}. */
    public static FieldValues read(List<Field> fields, Json document, Set<String> separate) {
        var found = new FieldValues(fields, separate);
        if (fields.isEmpty() || !document.isObject()) {
            return found;
        }
        try (JsonParser parser = JsonCodec.parser(document.bytes())) {
            parser.nextToken();
            found.readObject(parser, "");
        } catch (IOException unreadable) {
            // Only a document that another program wrote can exceed the JSON parser's limits.
            found.misfits.set(0, fields.size());
        }
        return found;
    }

    /** Returns the values of the field with this number, in the document's order. The caller must not change them. */
    public List<Object> values(int field) {
        return values.get(field);
    }

    /** Returns a message for each field that had a value which does not fit it. No message holds the value. */
    public List<String> misfits() {
        if (misfits.isEmpty()) {
            return List.of();
        }
        return misfits.stream()
                .mapToObj(fields::get)
                .map(field -> Scalars.need(field) + ", so a value was left out of it; "
                        + (field.type() == Field.Type.DATE
                                ? "write it as 2024-01-31T09:30:00Z, which jq's todate makes of seconds, or change"
                                : "fix the value or")
                        + " the field's type")
                .toList();
    }

    /** Returns, for each separate path that leads to objects, the values within each of them. */
    public Map<String, List<FieldValues>> elements() {
        return elements;
    }

    private FieldValues newElement(String path) {
        if (elements.isEmpty()) {
            elements = new LinkedHashMap<>();
        }
        var element = new FieldValues(fields, separate);
        elements.computeIfAbsent(path, first -> new ArrayList<>()).add(element);
        return element;
    }

    /** @param prefix the path that led here, with a dot at its end; empty at the top */
    private void readObject(JsonParser parser, String prefix) throws IOException {
        for (String property = parser.nextFieldName(); property != null; property = parser.nextFieldName()) {
            String path = prefix.isEmpty() ? property : prefix + property;
            int field = -1;
            boolean leadsOn = false;
            for (int number = 0; number < fields.size(); number++) {
                String name = fields.get(number).name();
                if (name.startsWith(path)) {
                    if (name.length() == path.length()) {
                        field = number;
                    } else {
                        leadsOn |= name.charAt(path.length()) == '.';
                    }
                }
            }
            parser.nextToken();
            if (field < 0 && !leadsOn) {
                parser.skipChildren();
            } else {
                readValue(parser, field, leadsOn ? path + "." : null);
            }
        }
    }

    /**
     * @param field the field that this value belongs to; -1 if none
     * @param prefix of the fields that lie within this value; null if none
     */
    private void readValue(JsonParser parser, int field, @Nullable String prefix) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                readValue(parser, field, prefix);
            }
        } else if (token == JsonToken.START_OBJECT) {
            if (field >= 0) {
                misfits.set(field);
            }
            if (prefix == null) {
                parser.skipChildren();
            } else {
                (separate.contains(prefix) ? newElement(prefix) : this).readObject(parser, prefix);
            }
        } else if (field >= 0 && token != JsonToken.VALUE_NULL) {
            add(field, parser.getText());
        }
    }

    private void add(int field, String text) {
        Object value = Scalars.read(fields.get(field).type(), text);
        List<Object> held = values.get(field);
        if (value == null) {
            // A blank is how CSV spells a missing number, date or boolean.
            if (!text.isBlank()) {
                misfits.set(field);
            }
        } else if (held.isEmpty()) {
            values.set(field, List.of(value));
        } else if (held.size() == 1) {
            values.set(field, new ArrayList<>(List.of(held.get(0), value)));
        } else {
            held.add(value);
        }
    }
}
