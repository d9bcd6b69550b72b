package dev.millrace.spi.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.icu.util.VersionInfo;
import dev.millrace.index.Language;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.QueryRow;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class VocabularyTest {
    private static final Schema SCHEMA =
            new Schema(List.of(Field.text("note"), Field.keyword("tag"), Field.number("size")));

    /** Another Lucene or ICU may make other words, which needs a new {@link IndexLayout#VERSION}. */
    @Test
    void theLayoutIsThatOfTheseAnalysers() {
        assertThat(List.of(
                        IndexLayout.VERSION,
                        org.apache.lucene.util.Version.LATEST.toString(),
                        VersionInfo.ICU_VERSION.getMajor()))
                .containsExactly(2, "9.12.3", 74);
        assertThat(wordsOf(SearchOptions.DEFAULT.withLanguage(Language.ENGLISH), 2))
                .isEqualTo(
                        Map.of("w0", "lodz s wi fi routers +lodzs +wifi | 東 京 👍", "s0", "lodz wi fi router | 東 京 👍"));
    }

    @Test
    void theFirstLayoutKeepsItsWords() {
        assertThat(wordsOf(SearchOptions.DEFAULT, 1)).isEqualTo(Map.of("w0", "łodz s wi fi routers | 東 京 👍"));
    }

    @ParameterizedTest
    @CsvSource({
        "FRENCH, l'école des chevaux, le cheval ecole",
        "GERMAN, Häuser, das haus",
        "RUSSIAN, красный, красная",
        "SPANISH, la información, informacion",
        "GREEK, οδός, ΟΔΟΣ",
        "TURKISH, kitaplar, kitap",
        "TURKISH, IŞIKLAR, ışık"
    })
    void aLanguageFindsOtherFormsWithOrWithoutAccents(Language language, String note, String text) {
        assertThat(finds(SearchOptions.DEFAULT.withLanguage(language), text, note))
                .isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void noLanguageLosesAWordAsItIsWritten(Language language) {
        SearchOptions options = SearchOptions.DEFAULT.withLanguage(language);

        assertThat(finds(options, "resumes 17 東京", "Résumés A-17 東京都")).isTrue();
        assertThat(finds(options, "kettle", "Résumés A-17 東京都")).isFalse();
    }

    @Test
    void theFirstLayoutKnowsWhereEachWordStands() {
        assertThat(new Vocabulary(1, SearchOptions.DEFAULT).words("在北京 in_Café"))
                .extracting(word -> word.text() + word.from() + word.to())
                .containsExactly("在01", "北12", "京23", "in46", "cafe711");
    }

    @Test
    void aVoicedKanaIsAnotherLetter() {
        assertThat(finds(SearchOptions.DEFAULT, "バス", "パス")).isFalse();
        assertThat(finds(SearchOptions.DEFAULT, "ﾊﾞｽ コンピュータ", "バス コンピューター")).isTrue();
    }

    @Test
    void aRowIsTestedAsASearchWould() {
        assertThat(List.of("", "tv", "size:5 \"blue television\"", "__key:a"))
                .allMatch(
                        text -> finds(SearchOptions.DEFAULT.withSynonyms("tv", "television"), text, "blue television"));
        assertThat(List.of("???", "tv", "size:6 blue", "tele"))
                .noneMatch(text -> finds(SearchOptions.DEFAULT, text, "blue television"));
    }

    @Test
    void optionsThatCanHaveNoEffectAreRefused() {
        assertThatThrownBy(() -> IndexLayout.check(SCHEMA, SearchOptions.DEFAULT.withWeight("size", 2)))
                .hasMessageContaining("no text or keyword field");
        assertThatThrownBy(() -> IndexLayout.check(SCHEMA, SearchOptions.DEFAULT.withSynonyms("and", "&")))
                .hasMessageContaining("\"&\" has no word");
    }

    private static boolean finds(SearchOptions options, String text, String note) {
        return SearchText.matcher(SCHEMA, options, text)
                .test(QueryRow.of(SCHEMA, "a", Json.of(Map.of("note", note, "size", 5))));
    }

    private static Map<String, String> wordsOf(SearchOptions options, int version) {
        return new IndexLayout(new IndexDefinition(SCHEMA, options, version))
                .entry(Json.of(Map.of("note", List.of("Łódź's Wi-Fi routers", "", "東京👍"))))
                .words();
    }
}
