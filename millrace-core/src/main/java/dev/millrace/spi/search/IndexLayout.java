package dev.millrace.spi.search;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what is indexed for a document, and in which slot. It is part of every back end's stored format.
 *
 * <p>Each field has a slot of terms: strings that sort as its values do, so that an index needs no types of its own and
 * rounds nothing. Each text field has a slot of words too, and the keyword fields share one. If there is neither kind
 * of field, that one takes the words of the whole document.
 */
public final class IndexLayout {
    /** The term slot of the key, which back ends fill. */
    public static final String KEY = "key";

    /** Holds the names of the term slots in which some term is cut. */
    public static final Field CUT = Field.keyword("cut");

    private static final String OTHER_WORDS = "words";
    /** An index takes terms of up to 32,766 bytes, and a character has up to four. */
    private static final int TERM_CHARACTERS = 8_000;

    /** No term sorts after this one. */
    static final String LAST_TERM = Character.toString(Character.MAX_CODE_POINT).repeat(TERM_CHARACTERS);
    /** This is never a word, so it keeps a phrase from running from one value into the next. */
    private static final String BETWEEN_VALUES = " | ";

    private final Schema schema;
    private final List<String> termsOfField = new ArrayList<>();
    private final List<String> wordsOfField = new ArrayList<>();
    private final List<String> wordSlots;
    private final boolean takesAllWords;

    public IndexLayout(Schema schema) {
        this.schema = schema;
        var slots = new LinkedHashSet<String>();
        for (Field field : schema.fields()) {
            int number = termsOfField.size();
            termsOfField.add("t" + number);
            wordsOfField.add(field.type() == Field.Type.TEXT ? "w" + number : OTHER_WORDS);
            if (hasWords(field)) {
                slots.add(wordsOfField.get(number));
            }
        }
        takesAllWords = slots.isEmpty();
        wordSlots = takesAllWords ? List.of(OTHER_WORDS) : List.copyOf(slots);
    }

    /** Returns the slots of terms, the key's among them. */
    public List<String> termSlots() {
        return Stream.concat(Stream.of(KEY, CUT.name()), termsOfField.stream()).toList();
    }

    public List<String> wordSlots() {
        return wordSlots;
    }

    /** Returns the slot that holds the words of a declared text field. */
    public String wordSlot(Field field) {
        return wordsOfField.get(schema.numberOf(field.name()));
    }

    /** Returns what is indexed for a document. A value that does not fit its field is left out. */
    public IndexEntry entry(Json document) {
        var terms = new LinkedHashMap<String, List<String>>();
        var words = new LinkedHashMap<String, StringJoiner>();
        FieldValues found = schema.read(document);
        for (int number = 0; number < termsOfField.size(); number++) {
            String slot = termsOfField.get(number);
            for (Object value : found.values(number)) {
                String term = term(value);
                terms.computeIfAbsent(slot, any -> new ArrayList<>(1)).add(term);
                if (isCut(term)) {
                    terms.computeIfAbsent(CUT.name(), any -> new ArrayList<>(1)).add(slot);
                }
                if (value instanceof String text) {
                    addWords(words, wordsOfField.get(number), text);
                }
            }
        }
        if (takesAllWords) {
            addAllWords(words, document);
        }
        var joined = new LinkedHashMap<String, String>();
        words.forEach((slot, values) -> joined.put(slot, values.toString()));
        return new IndexEntry(terms, joined);
    }

    public Schema schema() {
        return schema;
    }

    /** Returns the slot that holds the terms of a declared field or of the key, as a {@link IndexLookup} names it. */
    public Field termSlot(Field field) {
        int number = schema.numberOf(field.name());
        return Field.keyword(number < 0 ? KEY : termsOfField.get(number));
    }

    /** Returns a value's term: its sortable text, cut if that is too long. */
    public static String term(Object value) {
        String text = ValueOrder.sortable(value);
        return isCut(text) ? text.substring(0, text.offsetByCodePoints(0, TERM_CHARACTERS)) : text;
    }

    /** Returns whether a term may stand for several values, which begin with it. */
    public static boolean isCut(@Nullable String term) {
        return term != null
                && term.length() >= TERM_CHARACTERS
                && term.codePointCount(0, term.length()) >= TERM_CHARACTERS;
    }

    private static boolean hasWords(Field field) {
        return field.type() == Field.Type.TEXT || field.type() == Field.Type.KEYWORD;
    }

    private static void addAllWords(Map<String, StringJoiner> words, Json document) {
        try (JsonParser parser = JsonCodec.parser(document.bytes())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
                    addWords(words, OTHER_WORDS, parser.getText());
                }
            }
        } catch (IOException pastTheParsersLimits) {
            // The words so far are kept. Such a document fits no field either.
        }
    }

    private static void addWords(Map<String, StringJoiner> words, String slot, String text) {
        String found = Words.of(text);
        if (!found.isEmpty()) {
            words.computeIfAbsent(slot, any -> new StringJoiner(BETWEEN_VALUES)).add(found);
        }
    }
}
