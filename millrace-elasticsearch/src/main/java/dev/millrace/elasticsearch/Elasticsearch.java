package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.net.TrustedCertificates;
import dev.millrace.internal.net.WebAddress;
import dev.millrace.spi.search.SearchStore;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Says where an Elasticsearch or OpenSearch server is, and how to authenticate. It is immutable, and contacts nothing
 * until it is opened.
 *
 * <pre>{@code
 * Millrace.builder().search(Elasticsearch.at("https://search:9200").apiKey(key).ca(Path.of("ca.pem")))
 * }</pre>
 */
public final class Elasticsearch implements Opener<SearchStore> {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(20);
    private static final Pattern TOKEN = Pattern.compile("[!-~]+");

    private final WebAddress url;
    private final @Nullable String authorization;
    private final @Nullable Path ca;
    private final Duration timeout;

    private Elasticsearch(WebAddress url, @Nullable String authorization, @Nullable Path ca, Duration timeout) {
        this.url = url;
        this.authorization = authorization;
        this.ca = ca;
        this.timeout = timeout;
    }

    /**
     * Names the server.
     *
     * @param url {@code http(s)://[user:password@]host[:port][/path]}, with user and password percent-encoded
     * @throws MillraceException {@code invalid_configuration} if it has another form
     */
    public static Elasticsearch at(String url) {
        WebAddress address = WebAddress.parse(url)
                .orElseThrow(() -> invalid(
                        "is not an address; write http(s)://user:password@host:9200, and percent-encode the password"));
        address.obstacle().ifPresent(obstacle -> {
            throw invalid(obstacle);
        });
        String credentials = address.credentials();
        return new Elasticsearch(
                address, credentials == null ? null : "Basic " + base64(credentials), null, DEFAULT_TIMEOUT);
    }

    /**
     * Signs in with an API key, in place of any user and password in the address.
     *
     * @param key the {@code encoded} form that the server gave, or {@code id:key}
     * @throws MillraceException {@code invalid_configuration} if it is empty or could not be a key
     */
    public Elasticsearch apiKey(String key) {
        String token = key.strip();
        if (!TOKEN.matcher(token).matches()) {
            throw invalid("has an apiKey that is empty or holds spaces; give the encoded key as the server made it");
        }
        return new Elasticsearch(url, "ApiKey " + (token.contains(":") ? base64(token) : token), ca, timeout);
    }

    /**
     * Trusts the certificates in a PEM file, and no others. The host's name is still checked.
     *
     * @throws MillraceException {@code invalid_configuration} unless the address is {@code https}
     */
    public Elasticsearch ca(Path certificates) {
        if (!url.isEncrypted()) {
            throw invalid("has a ca, but its url is not encrypted; begin the url with https://");
        }
        return new Elasticsearch(url, authorization, certificates, timeout);
    }

    /**
     * Sets how long the server has to answer one request; 20 seconds unless set.
     *
     * @throws MillraceException {@code invalid_configuration} if it is under a millisecond
     */
    public Elasticsearch timeout(Duration timeout) {
        if (timeout.toMillis() < 1) {
            throw invalid("has a timeout that is not above 0; give one such as 20s");
        }
        return new Elasticsearch(url, authorization, ca, timeout);
    }

    /**
     * {@inheritDoc}
     *
     * <p>It fails with {@code invalid_configuration} if the credentials or the certificate are refused, and with
     * {@code unavailable} if the server does not answer.
     */
    @Override
    public SearchStore open(Deployment deployment) {
        return new ElasticsearchStore(connect(), deployment);
    }

    SearchServer connect() {
        try {
            return new SearchServer(url, authorization, TrustedCertificates.of(ca), timeout);
        } catch (IOException | GeneralSecurityException e) {
            throw invalid("has the ca " + ca + ", which cannot be read as certificates; name a PEM file");
        }
    }

    /** Returns the address without its credentials. */
    @Override
    public String toString() {
        return url.toString();
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    static MillraceException invalid(String fault) {
        return Code.INVALID_CONFIGURATION.failure("search: the setting " + fault);
    }
}
