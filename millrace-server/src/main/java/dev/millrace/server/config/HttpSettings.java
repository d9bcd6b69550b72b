package dev.millrace.server.config;

import dev.millrace.failure.Code;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens and whom it lets in.
 *
 * @param port 0 for any free port
 * @param tls null for plain HTTP
 */
public record HttpSettings(
        String host, int port, Tokens tokens, @Nullable Tls tls) {
    public static final HttpSettings DEFAULT = new HttpSettings("127.0.0.1", 7700, Tokens.NONE, null);

    static final int LAST_PORT = 65_535;

    public HttpSettings {
        if (port < 0 || port > LAST_PORT) {
            throw Code.INVALID_CONFIGURATION.failure("there is no port " + port + "; give 0 to " + LAST_PORT);
        }
    }

    /** The bearer tokens. Each is null if it is not set, and never empty. */
    public record Tokens(
            @Nullable String read,
            @Nullable String write,
            @Nullable String admin) {
        public static final Tokens NONE = new Tokens(null, null, null);

        /** Hides the tokens. */
        @Override
        public String toString() {
            return equals(NONE) ? "no tokens" : "tokens";
        }
    }

    /** The PEM files of the certificate chain and its private key. */
    public record Tls(Path certificate, Path key) {}

    public HttpSettings withPort(int port) {
        return new HttpSettings(host, port, tokens, tls);
    }

    static HttpSettings read(Setting http) {
        Section section = http.section("host", "port", "tokens", "tls");
        return new HttpSettings(
                section.find("host").map(Setting::filledText).orElse(DEFAULT.host),
                section.find("port").map(port -> port.integer(0, LAST_PORT)).orElse(DEFAULT.port),
                section.find("tokens").map(HttpSettings::tokens).orElse(Tokens.NONE),
                section.find("tls").map(HttpSettings::tls).orElse(null));
    }

    private static Tokens tokens(Setting tokens) {
        Map<String, String> given = new HashMap<>();
        tokens.section("read", "write", "admin").members().forEach((role, setting) -> {
            String token = setting.secret();
            if (!token.matches("[!-~]+")) {
                throw setting.refuse(
                        "a header cannot carry it; use ASCII letters, digits and punctuation, without spaces");
            }
            given.put(role, token);
        });
        return new Tokens(given.get("read"), given.get("write"), given.get("admin"));
    }

    private static Tls tls(Setting tls) {
        Section section = tls.section("certificate", "key");
        return new Tls(
                section.require("certificate").path(), section.require("key").path());
    }
}
