package dev.millrace.spi.search;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.FieldValues;
import dev.millrace.spi.query.Schema;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.view.SearchOptions;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what is indexed for a document, and in which slot. It is part of every back end's stored format.
 *
 * <p>Each field has a slot of terms: strings that sort as its values do, so that an index needs no types of its own and
 * rounds nothing. Each text field has a slot of words too, and so has each keyword field with a weight; the other keyword
 * fields share one. If there is neither kind of field, that one takes the words of the whole document. With a language,
 * each slot of words has one of stems beside it.
 */
public final class IndexLayout {
    /**
     * Raise this with any change to what is indexed for a document, also one that a new Lucene or ICU brings. An index of a
     * lower version is then replaced, and serves until it is.
     */
    public static final int VERSION = 2;

    /** The term slot of the key, which back ends fill. */
    public static final String KEY = "key";

    /** Holds the names of the term slots in which some term is cut. */
    public static final Field CUT = Field.keyword("cut");

    /** A string of up to so many UTF-16 units is its own term, so a server's keyword field can serve as its slot. */
    public static final int TERM_LENGTH = 8_191;

    /** Layout 1 cut a term after so many code points. No term of fewer units is cut in any layout. */
    private static final int SHORTEST_CUT = 8_000;

    /** No term sorts after this one. An index takes terms of up to 32,766 bytes. */
    static final String LAST_TERM = Character.toString(Character.MAX_CODE_POINT).repeat(SHORTEST_CUT);

    /** This is never a word, so it keeps a phrase from running from one value into the next. */
    private static final String BETWEEN_VALUES = " | ";

    private final IndexDefinition definition;
    private final Schema schema;
    private final Vocabulary vocabulary;
    private final WordSlot otherWords;
    private final List<String> termsOfField = new ArrayList<>();
    private final List<WordSlot> wordsOfField = new ArrayList<>();
    private final List<WordSlot> wordSlots;
    private final boolean takesAllWords;

    /** Takes the values of a document whose words are indexed. */
    public interface TextReceiver {
        void take(String field, String value, WordSlot slot);
    }

    /** @throws MillraceException {@code invalid_configuration} if a weight or a synonym can have no effect */
    public IndexLayout(IndexDefinition definition) {
        Limits.checkFormat("the layout of a search index", definition.layoutVersion(), VERSION);
        this.definition = definition;
        this.schema = definition.schema();
        this.vocabulary = new Vocabulary(definition.layoutVersion(), definition.options());
        this.otherWords = wordSlot("words", "stems", 1);
        Map<String, Double> weights = definition.options().weights();
        weights.keySet().forEach(this::checkWeighted);
        var slots = new LinkedHashSet<WordSlot>();
        for (Field field : schema.fields()) {
            int number = termsOfField.size();
            termsOfField.add("t" + number);
            wordsOfField.add(
                    field.type() == Field.Type.TEXT || weights.containsKey(field.name())
                            ? wordSlot("w" + number, "s" + number, weights.getOrDefault(field.name(), 1.0))
                            : otherWords);
            if (hasWords(field)) {
                slots.add(wordsOfField.get(number));
            }
        }
        takesAllWords = slots.isEmpty();
        wordSlots = takesAllWords ? List.of(otherWords) : List.copyOf(slots);
    }

    /** Refuses options that do not fit a view's fields, as the constructor does. */
    public static void check(Schema schema, SearchOptions options) {
        var unused = new IndexLayout(new IndexDefinition(schema, options));
    }

    public IndexDefinition definition() {
        return definition;
    }

    public Schema schema() {
        return schema;
    }

    public Vocabulary vocabulary() {
        return vocabulary;
    }

    /** Returns the slots of terms, the key's among them. */
    public List<String> termSlots() {
        return Stream.concat(Stream.of(KEY, CUT.name()), termsOfField.stream()).toList();
    }

    /**
     * Returns the slot that holds the terms of a declared field or of the key, as a {@link IndexLookup} names it.
     *
     * @throws MillraceException {@code index_missing} if those terms cannot be trusted
     */
    public Field termSlot(Field field) {
        if (misreads(definition.layoutVersion(), field)) {
            throw Code.INDEX_MISSING.failure(
                    "the search index is from a release that read some dates in another way, so it"
                            + " cannot filter, order or count by them; wait for the new one, and resume search or the build if it is paused");
        }
        int number = schema.numberOf(field.name());
        return Field.keyword(number < 0 ? KEY : termsOfField.get(number));
    }

    /** Returns whether an index of some layout may hold other values for a field than queries read today. */
    public static boolean misreads(int layoutVersion, Field field) {
        return layoutVersion == 1 && field.type() == Field.Type.DATE;
    }

    public List<WordSlot> wordSlots() {
        return wordSlots;
    }

    /** Returns the slot that holds the words of a declared text field. */
    public WordSlot wordSlot(Field field) {
        return wordsOfField.get(schema.numberOf(field.name()));
    }

    /** Returns what is indexed for a document. A value that does not fit its field is left out. */
    public IndexEntry entry(Json document) {
        var terms = new LinkedHashMap<String, List<String>>();
        FieldValues found = schema.read(document);
        for (int number = 0; number < termsOfField.size(); number++) {
            String slot = termsOfField.get(number);
            for (Object value : found.values(number)) {
                String term = term(value);
                terms.computeIfAbsent(slot, any -> new ArrayList<>(1)).add(term);
                if (isFull(term)) {
                    terms.computeIfAbsent(CUT.name(), any -> new ArrayList<>(1)).add(slot);
                }
            }
        }
        var words = new LinkedHashMap<String, StringBuilder>();
        readTexts(document, found, (field, value, slot) -> {
            var begun = new ArrayList<String>(2);
            vocabulary.index(value, slot, (name, word) -> {
                StringBuilder all = words.computeIfAbsent(name, any -> new StringBuilder(value.length()));
                if (begun.contains(name)) {
                    all.append(' ');
                } else {
                    begun.add(name);
                    all.append(all.isEmpty() ? "" : BETWEEN_VALUES);
                }
                all.append(word.text());
            });
        });
        var joined = new LinkedHashMap<String, String>();
        words.forEach((slot, all) -> joined.put(slot, all.toString()));
        return new IndexEntry(terms, joined);
    }

    /** Passes on each value of a document whose words are indexed. */
    public void readTexts(Json document, TextReceiver receiver) {
        readTexts(document, schema.read(document), receiver);
    }

    /** Returns a value's term: its sortable text, cut if that is too long. */
    public String term(Object value) {
        String text = ValueOrder.sortable(value);
        if (!isFull(text)) {
            return text;
        }
        if (definition.layoutVersion() == 1) {
            return text.substring(0, text.offsetByCodePoints(0, SHORTEST_CUT));
        }
        // In place of half a character comes the last one that sorts before all such.
        char last = text.charAt(TERM_LENGTH - 1);
        return text.substring(0, TERM_LENGTH - 1) + (Character.isHighSurrogate(last) ? Character.MAX_VALUE : last);
    }

    /** Returns whether a term may stand for several values. */
    public static boolean isCut(@Nullable String term) {
        return term != null && term.length() >= SHORTEST_CUT;
    }

    private boolean isFull(String text) {
        return definition.layoutVersion() == 1
                ? isCut(text) && text.codePointCount(0, text.length()) >= SHORTEST_CUT
                : text.length() >= TERM_LENGTH;
    }

    private WordSlot wordSlot(String words, String stems, double weight) {
        return new WordSlot(words, definition.options().language() == null ? null : stems, (float) weight);
    }

    private void checkWeighted(String name) {
        if (schema.fields().stream().noneMatch(field -> field.name().equals(name) && hasWords(field))) {
            throw Code.INVALID_CONFIGURATION.failure("the weights of the search name \"" + Spelling.shorten(name, 100)
                    + "\", which is no text or keyword field; declare it as one, or remove its weight");
        }
    }

    private static boolean hasWords(Field field) {
        return field.type() == Field.Type.TEXT || field.type() == Field.Type.KEYWORD;
    }

    private void readTexts(Json document, FieldValues found, TextReceiver receiver) {
        if (takesAllWords) {
            readAllTexts(document, receiver);
            return;
        }
        for (int number = 0; number < wordsOfField.size(); number++) {
            for (Object value : found.values(number)) {
                if (value instanceof String text) {
                    receiver.take(schema.fields().get(number).name(), text, wordsOfField.get(number));
                }
            }
        }
    }

    private void readAllTexts(Json document, TextReceiver receiver) {
        try (JsonParser parser = JsonCodec.parser(document.bytes())) {
            var paths = new ArrayDeque<String>();
            String path = "";
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    paths.push(path);
                } else if (token == JsonToken.END_OBJECT) {
                    path = paths.pop();
                } else if (token == JsonToken.FIELD_NAME) {
                    path = paths.size() == 1 ? parser.getText() : paths.element() + "." + parser.getText();
                } else if (token == JsonToken.VALUE_STRING || token.isNumeric()) {
                    receiver.take(path, parser.getText(), otherWords);
                }
            }
        } catch (IOException pastTheParsersLimits) {
            // The words so far are kept. Such a document fits no field either.
        }
    }
}
