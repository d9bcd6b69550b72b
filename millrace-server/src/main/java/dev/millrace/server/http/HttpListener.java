package dev.millrace.server.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.server.config.HttpSettings;
import dev.millrace.server.http.message.HttpLimits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Objects;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http.UriCompliance.Violation;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Where and how the API listens. The constructor checks the settings and opens nothing, so a bad start fails at once. */
public final class HttpListener {
    private static final int ACCEPT_QUEUE = 1_024;

    /** Paths here name ids and never files, so characters that are ambiguous in a file's path are allowed. */
    private static final UriCompliance ANY_ID = UriCompliance.from(EnumSet.of(
            Violation.AMBIGUOUS_PATH_SEGMENT,
            Violation.AMBIGUOUS_EMPTY_SEGMENT,
            Violation.AMBIGUOUS_PATH_SEPARATOR,
            Violation.AMBIGUOUS_PATH_PARAMETER,
            Violation.AMBIGUOUS_PATH_ENCODING,
            Violation.SUSPICIOUS_PATH_CHARACTERS,
            Violation.ILLEGAL_PATH_CHARACTERS));

    private final HttpSettings settings;
    private final InetAddress address;
    private final @Nullable KeyStore keys;

    /**
     * Checks the settings.
     *
     * @throws MillraceException {@code invalid_configuration} for a host beyond loopback without tokens, or PEM files
     *     that cannot be used
     */
    public HttpListener(HttpSettings settings) {
        this.settings = settings;
        try {
            address = InetAddress.getByName(settings.host());
        } catch (UnknownHostException e) {
            throw invalid("http.host " + settings.host() + " is unknown; give an address of this machine", e);
        }
        if (!address.isLoopbackAddress() && settings.tokens().equals(HttpSettings.Tokens.NONE)) {
            throw invalid(
                    "http.host " + settings.host()
                            + " reaches beyond this machine, and there are no tokens; set http.tokens, or use 127.0.0.1",
                    null);
        }
        HttpSettings.Tls tls = settings.tls();
        keys = tls == null ? null : PemFiles.keyStore(tls.certificate(), tls.key());
    }

    static String inUrl(String host) {
        return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    }

    AccessControl access() {
        return new AccessControl(settings);
    }

    /** Binds the port and returns the URL. It is bound before Jetty starts, so that a port in use logs no stack trace. */
    String open(Server jetty, Duration idle, Connection.Listener listener) {
        var configuration = new HttpConfiguration();
        configuration.setUriCompliance(ANY_ID);
        configuration.setSendServerVersion(false);
        configuration.setRequestHeaderSize(HttpLimits.HEADER_BYTES);
        // Otherwise a connection's token is taken for an earlier one that differs only in case.
        configuration.setHeaderCacheCaseSensitive(true);
        var http = new HttpConnectionFactory(configuration);
        http.addEventListener(listener);
        SslContextFactory.Server tls = null;
        if (keys != null) {
            // Probes and scrapers call a member by its address, which its certificate seldom names.
            configuration.addCustomizer(new SecureRequestCustomizer(false));
            tls = new SslContextFactory.Server();
            tls.setKeyStore(keys);
            tls.setKeyStorePassword(PemFiles.PASSWORD);
        }
        var connector = new ServerConnector(jetty, tls, http);
        connector.setIdleTimeout(idle.toMillis());
        connector.setHost(address.getHostAddress());
        connector.setPort(settings.port());
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        String host = inUrl(settings.host());
        try {
            connector.open();
        } catch (IOException e) {
            throw invalid(
                    "cannot listen on " + host + ":" + settings.port() + " ("
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage()
                            + "); stop what holds the port, or choose another with --port or http.port",
                    e);
        }
        jetty.addConnector(connector);
        return (keys == null ? "http://" : "https://") + host + ":" + connector.getLocalPort();
    }

    private static MillraceException invalid(String message, @Nullable Throwable cause) {
        return Code.INVALID_CONFIGURATION.failure(message, cause);
    }
}
