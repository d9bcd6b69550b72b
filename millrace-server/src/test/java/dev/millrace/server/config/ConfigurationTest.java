package dev.millrace.server.config;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.Expiry;
import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.query.Field;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private static final String SHOP = """
            name: shop
            http: {port: 7701}
            views:
              orders:
                streams: bestellung-ä
                fold: |
                  # Sums the payments.
                  .paid += $event.data.amount
                fields: {paid: number}
            """;

    @TempDir
    Path directory;

    @Test
    void anEmptyFileMeansTheDefaultsWithTheDataBesideIt() throws IOException {
        Configuration configuration = load("# nothing yet\n");
        assertThat(configuration.http())
                .isEqualTo(Configuration.defaults().http())
                .isEqualTo(new HttpSettings("127.0.0.1", 7700, HttpSettings.Tokens.NONE, null));
        assertThat(configuration.data()).isEqualTo(directory.resolve("millrace-data"));
    }

    @Test
    void variablesAreExpandedOnceAndPathsAreRelativeToTheFile() throws IOException {
        Configuration configuration = load("""
                data: ../${UNSET:-store}
                http:
                  port: ${PORT}
                  tokens: {read: "${TOKEN}", write: "${EMPTY:-007}", admin: '$${a}'}
                  tls: {certificate: tls/cert.pem, key: /etc/key.pem}
                """);
        assertThat(configuration.data()).isEqualTo(directory.resolveSibling("store"));
        assertThat(configuration.http())
                .isEqualTo(new HttpSettings(
                        "127.0.0.1",
                        81,
                        new HttpSettings.Tokens("hush$1${PORT}", "007", "${a}"),
                        new HttpSettings.Tls(directory.resolve("tls/cert.pem"), Path.of("/etc/key.pem"))));
        assertThat(configuration.http().toString()).doesNotContain("hush");
    }

    @Test
    void theCommandLineOverridesPortAndData() throws IOException {
        Configuration configuration = load(SHOP).withPort(0).withData(Path.of("elsewhere"));
        assertThat(configuration.http().port()).isZero();
        assertThat(configuration.data()).isEqualTo(Path.of("elsewhere"));
        assertFails(Code.INVALID_CONFIGURATION, () -> configuration.withPort(70_000))
                .contains("65535");
    }

    @Test
    void theBuilderStartsWhatTheFileDeclares() throws IOException {
        try (Millrace millrace =
                load(SHOP + "collections:\n  requests:\n").builder().start()) {
            millrace.log().append("bestellung-ä1", Expected.any(), NewEvent.of("Paid", Json.parse("{\"amount\":0.1}")));
            Position last = millrace.log()
                    .append("bestellung-ä1", Expected.any(), NewEvent.of("Paid", Json.parse("{\"amount\":0.2}")))
                    .position();
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(millrace.view("orders").after(last).get("bestellung-ä1"))
                                    .contains(Json.parse("{\"paid\":0.3}")));
            assertThat(millrace.collection("requests").get("absent")).isEmpty();
        }
    }

    @Test
    void aClusterWithNoSettingsIsStillACluster() throws IOException {
        Millrace.Builder builder = load(SHOP + "cluster: {}").builder();
        assertFails(Code.INVALID_CONFIGURATION, builder::start).contains("embedded");
    }

    @Test
    void aCollectionHasItsTimeToLiveFieldsAndCache() throws IOException {
        Section root = YamlFile.read(
                write(
                        "collections: {a: {ttl: 24h, fields: {t: keyword}, indexes: [t], cache: 50}, b: {cache: all, ttl: none}}"
                                .getBytes(UTF_8)),
                Map.of());
        List<CollectionDefinition<Json>> collections = root.named("collections", CollectionSettings::read);
        assertThat(collections)
                .extracting(CollectionDefinition::expiry)
                .containsExactly(Expiry.after(Duration.ofDays(1)), Expiry.NEVER);
        assertThat(collections)
                .extracting(CollectionDefinition::cacheSize)
                .containsExactly(OptionalInt.of(50), OptionalInt.empty());
        assertThat(collections.get(0).fields())
                .containsExactly(Field.keyword("t").indexed());
    }

    @ParameterizedTest
    @CsvSource({
        "500ms,PT0.5S",
        "30s,PT30S",
        "5m,PT5M",
        "12h,PT12H",
        "7d,P7D",
        "5,",
        "1.5h,",
        "-1s,",
        "99999999999999999999d,"
    })
    void aDurationIsAWholeNumberAndAUnit(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileAsWindowsSavesItDefinesTheSameViews(String charset) throws IOException {
        Map<String, Json> plain = ViewDefinitions.load(write(SHOP.getBytes(UTF_8)), Map.of());
        byte[] saved = ("\uFEFF" + SHOP.replace("\n", "\r\n").strip()).getBytes(Charset.forName(charset));
        assertThat(ViewDefinitions.load(write(saved), Map.of()))
                .isEqualTo(plain)
                .containsOnlyKeys("orders");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'.a = \"#\" | .b = 2 # both'", ">\n      .a = \"#\"\n      | .b = 2"})
    void aHashThatHidesNoLineIsAccepted(String fold) throws IOException {
        Path file = write(("views:\n  v:\n    fold: " + fold + "\n").getBytes(UTF_8));
        assertThat(ViewDefinitions.load(file, Map.of()).toString()).contains("| .b = 2");
    }

    @Test
    void aFileThatCannotBeReadIsRefusedWithTheCause() throws IOException {
        Path file = write(SHOP.getBytes(StandardCharsets.ISO_8859_1));
        assertFails(Code.INVALID_CONFIGURATION, () -> Configuration.load(file, Map.of()))
                .contains("save it as UTF-8");
        assertFails(Code.INVALID_CONFIGURATION, () -> Configuration.load(directory.resolve("no.yaml"), Map.of()))
                .contains("no.yaml", "no such file");
        assertFails(Code.INVALID_CONFIGURATION, () -> Configuration.load(directory, Map.of()))
                .contains("cannot read");
    }

    /** In the first column, ¶ stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            name: a¶veiws: {} ==> 2 ==> unknown setting "veiws"; did you mean views?
            http:¶  prot: 1 ==> 2 ==> http: unknown setting "prot"; did you mean port?
            http:¶  port: hush ==> 2 ==> http.port: expected a whole number
            http: {port: 65536} ==> 1 ==> from 0 to 65535
            http: 7700 ==> 1 ==> http: expected a mapping
            - name ==> 1 ==> expected a mapping
            name: a¶site: b¶name: c ==> 3 ==> duplicate
            name: [a] ==> 1 ==> name: expected a text
            name: my shop ==> 1 ==> cannot name
            http:¶  tokens:¶    read: ${EMPTY} ==> 3 ==> http.tokens.read: it is empty
            http:¶  tokens:¶    read: ==> 3 ==> it is empty
            http: {tokens: {read: hush hush}} ==> 1 ==> without spaces
            http: {tokens: {admin:hush}} ==> 1 ==> unknown setting "admin:…"
            http: {tokens: {read: *hush}} ==> 1 ==> not valid YAML
            http: {tokens: {read: !hush }} ==> 1 ==> quotes
            http: {tokens: {read: ${TOKEN}}} ==> 1 ==> single quotes
            http: {tls: {key: k.pem}} ==> 1 ==> certificate is missing
            name: a¶log: ${UNSET} ==> 2 ==> UNSET is not set
            log: ${hush ==> 1 ==> begins no reference
            log: "postgresql://u:hush@db/x¶name: a ==> 2 ==> begins on line 1
            log: postgers://u:hush@db/x ==> 1 ==> postgresql://
            log: ==> 1 ==> it is empty
            http:¶\tport: 1 ==> 2 ==> indent with spaces
            name:\u00A0a¶site: b ==> 2 ==> non-breaking space
            name: a¶---¶name: b ==> 2 ==> second YAML document
            http: {tokens: {admin: $ADMIN_TOKEN}} ==> 1 ==> write ${NAME}
            http: {tokens: {admin: "%hush%"}} ==> 1 ==> write ${NAME}
            cluster: {secret: $(MILLRACE_SECRET)} ==> 1 ==> write ${NAME}
            data: ~/millrace ==> 1 ==> write ${HOME}
            views:¶  v:¶    fold: latest¶    streams: order-* ==> 4 ==> remove the *
            views:¶  v:¶    fold: >¶      .a = 1 # first¶      | .b = 2 ==> 3 ==> after a |
            views:¶  v:¶    fold: '.a = 1 # first¶      | .b = 2' ==> 3 ==> after a |
            search: {url: "http://u:hush@localhost", ca: ca.pem} ==> 1 ==> https://
            search: {url: "http://localhost", apikey: hush} ==> 1 ==> did you mean apiKey?
            cluster:¶  seeds: [a]¶  aws: {} ==> 3 ==> only one of
            cluster: {secret: short} ==> 1 ==> at least 16 characters
            cluster: {secret: } ==> 1 ==> empty
            cluster: {seeds: a} ==> 1 ==> expected a list
            cluster: {kubernetes: {}} ==> 1 ==> service is missing
            views:¶  v:¶    streams: a ==> 2 ==> fold is missing
            views:¶  v:¶    fold: |¶      .¶      | lenght ==> 5 ==> did you mean length/0?
            views:¶  v:¶    fold: latest¶    key: .a | ==> 4 ==> views.v.key: line 1 of the jq program: syntax error
            views:¶  v:¶    fold: {a: 1} ==> 3 ==> single quotes
            views:¶  v:¶    fold: lates ==> 3 ==> did you mean latest?
            views: {v: {fold: latest, fields: {a: nubmer}}} ==> 1 ==> did you mean number?
            views: {v: {fold: latest, fields: {name: text}, indexes: [nmae]}} ==> 1 ==> did you mean name?
            views: {v: {fold: latest, indexes: [a]}} ==> 1 ==> add it to fields
            views: {v: {fold: latest, version: 0}} ==> 1 ==> from 1
            views: {v: {fold: latest, search: yes}} ==> 1 ==> true or false
            views: {v: {fold: latest, search: {rate: 0}}} ==> 1 ==> above 0
            views: {v: {fold: latest, search: {settings: &a {b: *a}}}} ==> 1 ==> contains itself
            collections: {c: {ttl: 24}} ==> 1 ==> a duration such as
            views: {v: {fold: latest, cache: false}} ==> 1 ==> auto, all or none
            collections: {c: {cache: some}} ==> 1 ==> auto, all, none, or a number
            """)
    void aMistakeIsRefusedWithFileLineAndCureButNoSecret(String yaml, int line, String message) throws IOException {
        Path file = write(yaml.replace('¶', '\n').getBytes(UTF_8));
        assertFails(Code.INVALID_CONFIGURATION, () -> load(file))
                .startsWith(file + ", line " + line + ": ")
                .contains(message)
                .doesNotContain("hush");
    }

    private Configuration load(String yaml) throws IOException {
        return load(write(yaml.getBytes(UTF_8)));
    }

    private static Configuration load(Path file) {
        return Configuration.load(file, Map.of("PORT", "81", "TOKEN", "hush$1${PORT}", "EMPTY", ""));
    }

    private Path write(byte[] content) throws IOException {
        return Files.write(directory.resolve("millrace.yaml"), content);
    }
}
