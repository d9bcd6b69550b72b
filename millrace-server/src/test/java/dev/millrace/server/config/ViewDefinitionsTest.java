package dev.millrace.server.config;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.index.Language;
import dev.millrace.index.MatchMode;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.query.Field;
import dev.millrace.view.SearchOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewDefinitionsTest {
    private final ViewDefinitions compiler = new ViewDefinitions();

    @Test
    void aFilesViewsAreReadWithoutItsOtherVariablesAndCompileToThemselves(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), """
                log: ${UNSET}
                views:
                  orders: &orders
                    version: ${VERSION}
                    streams: ${PREFIX}
                    types: [Placed, 404]
                    key: '"${\\(.id)}"'
                    newest: .version
                    fold: latest
                    fields: {a.b: keyword, note: text}
                    indexes: [a.b]
                    search: {rate: 500, settings: {number_of_shards: 2, hidden: false}}
                    switch: manual
                  copy: {<<: *orders, version: 9}
                """);
        Map<String, Json> definitions = ViewDefinitions.load(file, Map.of("VERSION", "2", "PREFIX", "007"));
        ViewOutline outline = BoundView.of(compiler.compile("orders", definitions.get("orders")))
                .outline();

        assertThat(outline.version()).isEqualTo(2);
        assertThat(outline.filter()).isEqualTo(new Filter("007", Set.of("Placed", "404")));
        assertThat(outline.schema().fields())
                .containsExactly(Field.keyword("a.b").indexed(), Field.text("note"));
        assertThat(outline.search())
                .isEqualTo(SearchOptions.DEFAULT
                        .withRate(500)
                        .withSettings(Json.parse("{\"number_of_shards\":2,\"hidden\":false}")));
        assertThat(outline.manualSwitch()).isTrue();
        assertThat(outline.source().programs().as(Map.class))
                .isEqualTo(Map.of("key", "\"${\\(.id)}\"", "fold", "latest", "newest", ".version"));
        assertThat(outline.source().definition()).isEqualTo(definitions.get("orders"));
        assertThat(BoundView.of(compiler.compile("copy", definitions.get("copy")))
                        .outline()
                        .version())
                .isEqualTo(9);
    }

    @Test
    void spellingOutADefaultIsNoChangeAndNewFieldsNeedNoNewFold() {
        ViewOutline bare = outline("{'fold': '.a = 1'}");
        assertThat(outline("{'fold': '.a = 1\\n', 'key': '.stream', 'types': [], 'search': false, 'switch': 'auto'}")
                        .definesSameAs(bare))
                .isTrue();
        assertThat(outline("{'fold': '.a = 1', 'fields': {'a': 'number'}}"))
                .matches(bare::foldsSameAs)
                .matches(other -> !bare.definesSameAs(other));
        assertThat(outline("{'fold': '.a = 2'}").foldsSameAs(bare)).isFalse();
    }

    @Test
    void theFirstDialectIsStoredAsItWasBeforeDialectsWereRecorded() {
        assertThat(inDialect(1, "{'fold': '.a = 1', 'dialect': 1}").source().programs())
                .hasToString("{\"key\":\".stream\",\"fold\":\".a = 1\"}");
    }

    @Test
    void anotherDialectChangesTheDefinitionOfAViewThatRunsJq() {
        var later = inDialect(2, "{'fold': '.a = 1'}");
        String stored = later.source().definition().toString();

        assertThat(later.foldsSameAs(inDialect(1, "{'fold': '.a = 1'}"))).isFalse();
        assertThat(inDialect(2, stored).definesSameAs(later)).isTrue();
        assertFails(Code.INVALID_CONFIGURATION, () -> inDialect(1, stored)).contains("runs dialect 1");
        assertThat(inDialect(2, "{'fold': 'latest'}").definesSameAs(inDialect(1, "{'fold': 'latest'}")))
                .isTrue();
    }

    @Test
    void aDefinitionThatCameAsJsonCannotReadTheEnvironment() {
        assertThat(outline("{'fold': 'latest', 'streams': '${PATH}'}").filter().streamPrefix())
                .isEqualTo("${PATH}");
    }

    @Test
    void aBadDefinitionIsRefusedByItsPath() {
        assertFails(Code.INVALID_CONFIGURATION, () -> outline("{'fodl': '.'}"))
                .startsWith("views.v: unknown setting \"fodl\"; did you mean fold?");
        assertFails(Code.INVALID_CONFIGURATION, () -> outline("{'fold': '.\\n| nope'}"))
                .startsWith("views.v.fold: line 2 of the jq program");
        assertFails(Code.INVALID_CONFIGURATION, () -> outline("[]")).contains("expected a mapping");
    }

    private static ViewOutline inDialect(int dialect, String definition) {
        return BoundView.of(ViewDefinitions.read(
                        "v", Setting.of("views.v", Json.parse(definition.replace('\'', '"'))), dialect))
                .outline();
    }

    private ViewOutline outline(String definition) {
        return BoundView.of(compiler.compile("v", Json.parse(definition.replace('\'', '"'))))
                .outline();
    }

    @Test
    void tagsArePartOfADefinitionAndCompileToThemselves() {
        ViewOutline tagged = outline("{'fold': 'latest', 'tags': ['b', 'a'], 'keyByTag': 'student:'}");

        assertThat(outline(tagged.source().definition().toString())).isEqualTo(tagged);
        assertThat(outline("{'fold': 'latest', 'tags': ['a', 'b'], 'keyByTag': 'student:'}"))
                .matches(tagged::definesSameAs);
        assertThat(outline("{'fold': 'latest', 'tags': ['a'], 'keyByTag': 'student:'}")
                        .foldsSameAs(tagged))
                .isFalse();
        assertThat(outline("{'fold': 'latest', 'tags': ['a', 'b'], 'keyByTag': 'course:'}")
                        .foldsSameAs(tagged))
                .isFalse();
        assertThat(outline("{'fold': 'latest', 'tags': []}")
                        .source()
                        .definition()
                        .toString())
                .doesNotContainIgnoringCase("tag");
        assertFails(Code.INVALID_CONFIGURATION, () -> outline("{'fold': 'latest', 'key': '.id', 'keyByTag': 'a'}"))
                .contains("keep one");
        assertFails(Code.INVALID_CONFIGURATION, () -> outline("{'fold': 'latest', 'tags': 'a'}"))
                .contains("a list");
    }

    @Test
    void searchOptionsCompileToThemselvesAndAreChecked() {
        String view = "{'fold': 'latest', 'fields': {'name': 'text'}, 'search': {%s}}";
        ViewOutline outline = outline(view.formatted(
                "'language': 'english', 'match': 'best', 'weights': {'name': 3}, 'synonyms': [['tv', 'television']]"));

        assertThat(outline.search())
                .isEqualTo(SearchOptions.DEFAULT
                        .withLanguage(Language.ENGLISH)
                        .withMatch(MatchMode.BEST)
                        .withWeight("name", 3)
                        .withSynonyms("tv", "television"));
        assertThat(outline(outline.source().definition().toString())).isEqualTo(outline);
        assertThat(outline(view.formatted("'match': 'all', 'synonyms': []")))
                .matches(outline(view.formatted(""))::definesSameAs);
        Map.of(
                        "'language': 'englsh'",
                        "did you mean english?",
                        "'match': 'most'",
                        "all, any, best",
                        "'weights': {'nam': 2}",
                        "no text or keyword field",
                        "'weights': {'name': 0}",
                        "from 0.001",
                        "'synonyms': ['tv', 'telly']",
                        "a list",
                        "'synonyms': [['tv']]",
                        "two or more")
                .forEach((options, fault) -> assertFails(
                                Code.INVALID_CONFIGURATION, () -> outline(view.formatted(options)))
                        .contains("views.v.search", fault));
    }
}
