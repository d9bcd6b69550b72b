package dev.millrace.server.cli.log;

import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Criteria;
import dev.millrace.log.Position;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.route.ConditionReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that make an append conditional. */
final class ConditionOptions {
    @Option(
            names = "--unless-tag",
            order = 20,
            paramLabel = "TAG",
            converter = TagConverter.class,
            description = "Fail if an event has this tag. Repeat it to fail on any of several.")
    private List<String> tags = new ArrayList<>();

    @Option(
            names = "--unless-type",
            order = 21,
            paramLabel = "TYPE",
            split = ",",
            description =
                    "Fail if an event has this type; with --unless-tag, if it has both. Separate several by commas.")
    private List<String> types = new ArrayList<>();

    @Option(
            names = "--unless",
            order = 22,
            paramLabel = "QUERY",
            converter = QueryConverter.class,
            description = "Fail if an event matches this query, such as '[{\"tags\": [\"a\", \"b\"]}]'.")
    private List<Json> queries = new ArrayList<>();

    @Option(
            names = "--after",
            order = 23,
            paramLabel = "POSITION",
            description = "Only events after this position fail the append.")
    private @Nullable String after;

    static final class QueryConverter implements ITypeConverter<Json> {
        @Override
        public Json convert(String text) {
            try {
                return Json.parse(text);
            } catch (MillraceException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }

    boolean hasOnlyAfter() {
        return after != null && queries.isEmpty() && tags.isEmpty() && types.isEmpty();
    }

    List<AppendCondition> conditions() {
        List<Criteria> all = new ArrayList<>();
        queries.forEach(query -> all.add(ConditionReader.query(query)));
        if (!tags.isEmpty()) {
            all.add(Criteria.of(tags.stream()
                    .map(tag -> new Criteria.Item(Set.copyOf(types), Set.of(tag)))
                    .toList()));
        } else if (!types.isEmpty()) {
            all.add(Criteria.ofTypes(types.toArray(String[]::new)));
        }
        Position from = after == null ? Position.START : ApiRequest.position("--after", after);
        return all.stream().map(query -> AppendCondition.noMatch(query, from)).toList();
    }
}
