package dev.millrace.internal.search;

import dev.millrace.query.Field;
import dev.millrace.spi.query.Condition;
import dev.millrace.spi.query.Scalars;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.Phrase;
import dev.millrace.spi.search.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a person typed into a search box. Any text can be read: whatever is not a word, a "phrase" or field:value is
 * skipped.
 *
 * @param values the tests of fields that match by value
 */
record SearchText(List<Phrase> phrases, List<Condition> values) {
    /** A name and a colon if there is one, then a phrase, whose closing quote may be missing, or a run without spaces. */
    private static final Pattern PART = Pattern.compile(
            "(?:([^\\s\"“”:]++):)?(?:[\"“”]([^\"“”]*+)[\"“”]?|([^\\s\"“”]++))", Pattern.UNICODE_CHARACTER_CLASS);

    static SearchText parse(String text, IndexLayout layout) {
        var phrases = new LinkedHashSet<Phrase>();
        var values = new LinkedHashSet<Condition>();
        for (Matcher part = PART.matcher(text); part.find(); ) {
            String name = part.group(1);
            String value = part.group(2) == null ? part.group(3) : part.group(2);
            Field field = name == null ? null : layout.schema().find(name).orElse(null);
            if (field == null) {
                phrase(part.group(), layout.wordSlots()).ifPresent(phrases::add);
            } else if (field.type() == Field.Type.TEXT) {
                phrase(value, List.of(layout.wordSlot(field))).ifPresent(phrases::add);
            } else {
                Object read = Scalars.read(field.type(), value);
                values.add(read == null ? Condition.NEVER : new Condition.In(field, List.of(read)));
            }
        }
        return new SearchText(List.copyOf(phrases), List.copyOf(values));
    }

    private static Optional<Phrase> phrase(String typed, List<String> slots) {
        String words = Words.of(typed);
        return words.isEmpty() ? Optional.empty() : Optional.of(new Phrase(List.of(words.split(" ")), slots, typed));
    }
}
