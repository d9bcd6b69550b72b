package dev.millrace.elasticsearch;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    private static final String STORE_PASSWORD = "changeit";

    private final Deployment deployment = Deployments.fresh(Path.of("unused"));

    @Test
    void aPasswordOrAnApiKeyIsSentAndNeverShown() throws IOException {
        try (var proxy = new HttpProxy(Servers.ELASTICSEARCH.address(), null)) {
            Set<String> valid = Set.of("Basic " + base64("ada:p@ss/w+rd"), "ApiKey " + base64("id:key"));
            proxy.behaviour = request ->
                    valid.contains(request.authorization()) ? proxy.pass(request) : HttpProxy.reply(401, "no");
            Elasticsearch wrong = Elasticsearch.at(proxy.url().replace("//", "//ada:hunter2@"));

            assertOpens(Elasticsearch.at(proxy.url().replace("//", "//ada:p%40ss%2Fw+rd@") + "/"));
            assertOpens(wrong.apiKey(base64("id:key") + "\n"));
            assertOpens(wrong.apiKey("id:key"));
            assertFails(Code.INVALID_CONFIGURATION, () -> assertOpens(wrong))
                    .contains("search: ", "credentials")
                    .doesNotContain("hunter2")
                    .hasLineCount(1);
            assertThat(wrong).hasToString(proxy.url());
        }
    }

    @Test
    void aPrivateAuthorityIsTrustedOnlyWhenNamedAndOnlyForItsHost(@TempDir Path folder) throws Exception {
        Path ca = folder.resolve("ca.pem");
        try (var proxy = new HttpProxy(Servers.ELASTICSEARCH.address(), certify(folder, ca))) {
            assertOpens(Elasticsearch.at(proxy.url()).ca(ca));

            assertFails(Code.INVALID_CONFIGURATION, () -> assertOpens(Elasticsearch.at(proxy.url())))
                    .contains("search: ", "certificate")
                    .hasLineCount(1);
            assertFails(
                    Code.INVALID_CONFIGURATION,
                    () -> assertOpens(Elasticsearch.at(proxy.url().replace("127.0.0.1", "localhost"))
                            .ca(ca)));
            Files.writeString(ca, "");
            assertFails(
                            Code.INVALID_CONFIGURATION,
                            () -> assertOpens(Elasticsearch.at(proxy.url()).ca(ca)))
                    .contains("PEM");
        }
    }

    @Test
    void aServerThatIsDownOrFrozenFailsCallsUntilItIsBack() {
        String address = Servers.ELASTICSEARCH.address();
        try (FaultProxy proxy = FaultProxy.before(address)) {
            Elasticsearch server = Elasticsearch.at(proxy.reroute(address));
            SearchStore store = server.open(deployment);

            proxy.set(FaultProxy.Mode.CUT);
            assertOutage(Code.UNAVAILABLE, Service.SEARCH, store::identities)
                    .contains("search: ")
                    .hasLineCount(1);
            proxy.set(FaultProxy.Mode.FREEZE);
            assertFails(Code.UNAVAILABLE, () -> assertOpens(server.timeout(Duration.ofMillis(200))))
                    .contains("200 ms");
            proxy.set(FaultProxy.Mode.PASS);
            assertThat(store.identities()).isEmpty();

            store.close();
            assertFails(Code.CLOSED, store::identities);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1:9200",
                "http://",
                "ftp://a:hunter2@127.0.0.1",
                "http://a:hunter2 @127.0.0.1",
                "http://a:1/hunter2@127.0.0.1",
                "http://a:hunter2#@127.0.0.1",
                "http://a:b@hunter2@127.0.0.1",
                "http://127.0.0.1:99999",
                "http://search_1:99999",
                "http://a_b:1/hunter2@search_1",
                "http://a:b@hunter2@search_1",
                "http://127.0.0.1?key=hunter2"
            })
    void aMalformedAddressIsRefusedWithoutBeingQuoted(String address) {
        assertFails(Code.INVALID_CONFIGURATION, () -> Elasticsearch.at(address))
                .contains("search: ")
                .doesNotContain("hunter2");
    }

    @Test
    void aHostMayHoldUnderscoresUnlessItNeedsACertificate() {
        assertThat(Elasticsearch.at("HTTP://a_b:hunter_2@search_1.shop_net:9200/a_b/"))
                .hasToString("http://search_1.shop_net:9200/a_b");
        assertThat(Elasticsearch.at("https://a_b:hunter_2@search")).hasToString("https://search");
        assertFails(Code.INVALID_CONFIGURATION, () -> Elasticsearch.at("https://a:hunter2@search_1"))
                .contains("underscore", "another name")
                .doesNotContain("hunter2");
    }

    @Test
    void optionsThatCannotWorkAreRefused() {
        Elasticsearch server = Elasticsearch.at("http://127.0.0.1:9200");

        assertFails(Code.INVALID_CONFIGURATION, () -> server.apiKey("hunter2\r\nX: y"))
                .doesNotContain("hunter2");
        assertFails(Code.INVALID_CONFIGURATION, () -> server.ca(Path.of("ca.pem")))
                .contains("https");
        assertFails(Code.INVALID_CONFIGURATION, () -> server.timeout(Duration.ZERO));
    }

    private void assertOpens(Elasticsearch server) {
        try (SearchStore store = server.open(deployment)) {
            assertThat(store.identities()).isEmpty();
        }
    }

    /** Makes a certificate for 127.0.0.1 that is its own authority, and writes it to a PEM file. */
    private static SSLContext certify(Path folder, Path ca) throws Exception {
        Path keys = folder.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "proxy",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=proxy",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(keys.toFile(), STORE_PASSWORD.toCharArray());
        String certificate = Base64.getMimeEncoder()
                .encodeToString(store.getCertificate("proxy").getEncoded());
        Files.writeString(ca, "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n");
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(store, STORE_PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        return tls;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
