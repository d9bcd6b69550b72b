package dev.millrace.server.importer.parse;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text with holes that a record fills: {@code {a.b}} is a field, {@code {#}} the record's number, and a doubled brace
 * is a brace.
 */
public final class Template {
    private static final Pattern PART = Pattern.compile("\\{\\{|}}|\\{([^{}]+)}|[^{}]+");
    private static final Pattern INDEX = Pattern.compile("\\d{1,9}");
    private static final String NUMBER = "#";

    private final String source;
    private final List<TemplatePiece> parts = new ArrayList<>();

    private record TemplatePiece(String text, boolean isField) {}

    /** @throws MillraceException {@code invalid_input} if a brace has no partner */
    public Template(String source) {
        this.source = source;
        Matcher part = PART.matcher(source);
        for (int at = 0; at < source.length(); at = part.end()) {
            if (!part.region(at, source.length()).lookingAt()) {
                throw Code.INVALID_INPUT.failure("the template " + source
                        + " has a stray brace; write a field as {name}, and a brace as {{ or }}");
            }
            parts.add(
                    part.group(1) != null
                            ? new TemplatePiece(part.group(1).strip(), true)
                            : new TemplatePiece(part.group().replace("{{", "{").replace("}}", "}"), false));
        }
    }

    /** Returns the names of the fields that it reads. */
    public List<String> fields() {
        return parts.stream()
                .filter(part -> part.isField() && !part.text().equals(NUMBER))
                .map(TemplatePiece::text)
                .toList();
    }

    public boolean hasNumber() {
        return parts.contains(new TemplatePiece(NUMBER, true));
    }

    /** Returns the field, if the template is just that. */
    public Optional<String> onlyField() {
        return parts.size() == 1 ? fields().stream().findFirst() : Optional.empty();
    }

    /** Returns advice if the template is the name of one of the record's fields, without braces. */
    public Optional<String> bracesHint(InputRow record) {
        if (parts.size() != 1 || parts.get(0).isField()) {
            return Optional.empty();
        }
        boolean isField = !find(record.json(), record.fields(), source).isNull()
                || record.fields().properties().keySet().stream()
                        .map(Columns::fold)
                        .anyMatch(Columns.fold(source)::equals);
        return isField
                ? Optional.of(BadRecord.quote(source) + " has no braces, so it is the same for every record; for the"
                        + " field of that name, write '{" + source + "}'")
                : Optional.empty();
    }

    /** Refuses a field's name without braces, where each record needs a value of its own. */
    public void requireBraces(InputRow record) {
        bracesHint(record).ifPresent(hint -> {
            throw new BadRecord(hint);
        });
    }

    public String fill(InputRow record) {
        var text = new StringBuilder();
        for (TemplatePiece part : parts) {
            if (!part.isField()) {
                text.append(part.text());
            } else if (part.text().equals(NUMBER)) {
                text.append(record.number());
            } else {
                text.append(read(record, part.text()));
            }
        }
        return text.toString();
    }

    private String read(InputRow record, String field) {
        Json value = find(record.json(), record.fields(), field);
        String text = JsonObject.text(value);
        if (value.isObject() || JsonObject.isArray(value)) {
            throw new BadRecord("{" + field + "} is an object or an array; in " + source + ", name a text or a number");
        }
        if (value.isNull() || text.isEmpty()) {
            throw new BadRecord("the record has no value for {" + field + "} in " + source + "; "
                    + RecordReader.wrapperHint(record.fields())
                            .orElse("fill it in, or name one of "
                                    + BadRecord.quote(
                                            record.fields().properties().keySet())));
        }
        return JsonObject.isNumber(value) ? NumberFormats.plain(text) : text;
    }

    /** A name that has dots itself, as a column's may, wins over a path. */
    private static Json find(Json within, JsonObject properties, String path) {
        int dot = path.indexOf('.');
        if (dot >= 0 && !properties.has(path)) {
            Json inner = find(within, properties, path.substring(0, dot));
            return find(inner, JsonObject.of(inner), path.substring(dot + 1));
        }
        if (JsonObject.isArray(within) && INDEX.matcher(path).matches()) {
            return JsonObject.elements(within).stream()
                    .skip(Integer.parseInt(path))
                    .findFirst()
                    .orElse(Json.NULL);
        }
        return properties.get(path);
    }
}
