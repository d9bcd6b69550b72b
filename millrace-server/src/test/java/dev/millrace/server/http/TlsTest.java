package dev.millrace.server.http;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.client.MillraceClient;
import dev.millrace.failure.Code;
import dev.millrace.server.config.HttpSettings;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Served.Shared.class)
class TlsTest {
    /** What {@code openssl ecparam -genkey} writes before a key of the curve P-256. */
    private static final String EC_PARAMETERS =
            "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";

    private final Served served;

    @TempDir
    Path directory;

    TlsTest(Served served) {
        this.served = served;
    }

    @ParameterizedTest
    @CsvSource({"RSA, PRIVATE KEY", "RSA, RSA PRIVATE KEY", "EC, PRIVATE KEY", "EC, EC PRIVATE KEY"})
    void servesHttpsWithAKeyInEachForm(String algorithm, String label) throws Exception {
        KeyPair keys = keys(algorithm);
        X509Certificate certificate = certificate(keys, algorithm);
        String key = pem(
                label.equals("PRIVATE KEY")
                        ? new JcaPKCS8Generator(keys.getPrivate(), null).generate()
                        : keys.getPrivate());
        assertThat(key).startsWith("-----BEGIN " + label);

        HttpSettings settings = settings(pem(certificate), label.startsWith("EC") ? EC_PARAMETERS + key : key);
        try (HttpApi api = served.another(settings, Served.USUAL)) {
            var https = new Client(api.url(), HttpClient.newBuilder().sslContext(trusting(certificate)));

            assertThat(api.url()).startsWith("https://127.0.0.1:");
            https.with("Origin", api.url()).append("over-tls", "T", "1");
            assertThatThrownBy(() -> new Client(api.url().replace("https", "http")).get("/head"))
                    .hasCauseInstanceOf(IOException.class);
            try (MillraceClient trusting = MillraceClient.builder()
                            .url(api.url())
                            .ca(settings.tls().certificate())
                            .connect();
                    MillraceClient wary = MillraceClient.connect(api.url())) {
                assertThat(trusting.log().last("over-tls")).isPresent();
                assertFails(Code.UNAVAILABLE, () -> wary.log().head()).contains("no secure connection", "ca");
            }
        }
    }

    @Test
    void filesThatCannotBeUsedAreNamedAtStart() throws Exception {
        KeyPair keys = keys("EC");
        String certificate = pem(certificate(keys, "EC"));

        assertRefused(settings("no certificate", pem(keys.getPrivate())), "cert.pem is not a readable PEM certificate");
        assertRefused(settings(certificate, certificate), "key.pem is not a readable PEM private key");
        assertRefused(settings(certificate, pem(keys("EC").getPrivate())), "give a matching pair");
        HttpSettings missing = settings(certificate, "");
        Files.delete(missing.tls().key());
        assertRefused(missing, "key.pem is not a readable");
    }

    private static void assertRefused(HttpSettings settings, String fault) {
        assertFails(Code.INVALID_CONFIGURATION, () -> new HttpListener(settings))
                .contains(fault);
    }

    private HttpSettings settings(String certificate, String key) throws IOException {
        var files = new HttpSettings.Tls(
                Files.writeString(directory.resolve("cert.pem"), certificate),
                Files.writeString(directory.resolve("key.pem"), key));
        return new HttpSettings("127.0.0.1", 0, HttpSettings.Tokens.NONE, files);
    }

    /** The JDK's own EC keys leave the curve out of the traditional form, which OpenSSL's never do. */
    private static KeyPair keys(String algorithm) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm, new BouncyCastleProvider());
        generator.initialize(algorithm.equals("EC") ? 256 : 2048);
        return generator.generateKeyPair();
    }

    private static X509Certificate certificate(KeyPair keys, String algorithm) throws Exception {
        var name = new X500Name("CN=millrace");
        Instant now = Instant.now();
        var builder = new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(now.minusSeconds(60)),
                        Date.from(now.plusSeconds(3_600)),
                        name,
                        keys.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")));
        var signer = new JcaContentSignerBuilder(algorithm.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        return new JcaX509CertificateConverter().getCertificate(builder.build(signer.build(keys.getPrivate())));
    }

    private static String pem(Object value) throws IOException {
        var text = new StringWriter();
        try (var writer = new JcaPEMWriter(text)) {
            writer.writeObject(value);
        }
        return text.toString();
    }

    private static SSLContext trusting(X509Certificate certificate) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("server", certificate);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
