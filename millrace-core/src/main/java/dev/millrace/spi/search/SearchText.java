package dev.millrace.spi.search;

import dev.millrace.index.MatchMode;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Conditions;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a person typed into a search box. Any text can be read: whatever is not a word, a "phrase" or field:value is
 * skipped.
 *
 * @param parts the words and phrases, in order
 * @param values the tests of fields that match by value, all of which must hold in every mode
 */
public record SearchText(List<SearchPart> parts, List<Condition> values) {
    /** A name and a colon if there is one, then a phrase, whose closing quote may be missing, or a run without spaces. */
    private static final Pattern CHUNK = Pattern.compile(
            "(?:([^\\s\"“”:]++):)?(?:[\"“”]([^\"“”]*+)[\"“”]?|([^\\s\"“”]++))", Pattern.UNICODE_CHARACTER_CLASS);

    public static SearchText parse(String text, IndexLayout layout, MatchMode mode) {
        var parts = new PartCollector(layout.vocabulary(), mode);
        var values = new LinkedHashSet<Condition>();
        for (Matcher chunk = CHUNK.matcher(text); chunk.find(); ) {
            String name = chunk.group(1);
            boolean isQuoted = chunk.group(2) != null;
            String value = chunk.group(isQuoted ? 2 : 3);
            Field field = name == null ? null : layout.schema().find(name).orElse(null);
            if (field == null) {
                parts.add(chunk.group(), layout.wordSlots(), isQuoted);
            } else if (field.type() == Field.Type.TEXT) {
                parts.add(value, List.of(layout.wordSlot(field)), isQuoted);
            } else {
                Object read = Scalars.read(field.type(), value);
                values.add(read == null ? Condition.NEVER : new Condition.In(field, List.of(read)));
            }
        }
        List<SearchPart> found = parts.finish();
        boolean hasNoWord = found.isEmpty() && values.isEmpty() && !text.isBlank();
        return new SearchText(found, hasNoWord ? List.of(Condition.NEVER) : List.copyOf(values));
    }

    /**
     * Returns the test of whether a search for a text in the mode {@code all} finds a row. It needs no index, and is for one
     * thread.
     */
    public static Predicate<QueryRow> matcher(Schema schema, SearchOptions options, String text) {
        var layout = new IndexLayout(new IndexDefinition(schema, options));
        SearchText typed = parse(text, layout, MatchMode.ALL);
        var words = new TextQuery.All(typed.queries());
        var matcher = new TextMatcher();
        return Conditions.matcher(schema, new Condition.And(typed.values()))
                .and(row -> words.parts().isEmpty() || matcher.matches(words, layout.entry(row.document())));
    }

    /** Returns what finds each part that is not left out. One that is repeated counts as often. */
    public List<TextQuery> queries() {
        var counts = new LinkedHashMap<TextQuery, Integer>();
        parts.stream().filter(part -> !part.isLeftOut()).forEach(part -> counts.merge(part.query(), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(each -> each.getKey().times(each.getValue()))
                .toList();
    }
}
