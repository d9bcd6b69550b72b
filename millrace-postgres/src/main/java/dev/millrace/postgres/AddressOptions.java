package dev.millrace.postgres;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** Applies the options of an address, under libpq's names or pgJDBC's. No message quotes a value. */
record AddressOptions(String setting, PGSimpleDataSource source) {
    /** The driver's names for options that are better known by libpq's. */
    private static final Map<String, PGProperty> RENAMED = Map.of(
            "application_name", PGProperty.APPLICATION_NAME,
            "fallback_application_name", PGProperty.APPLICATION_NAME,
            "channel_binding", PGProperty.CHANNEL_BINDING,
            "dbname", PGProperty.PG_DBNAME,
            "gssencmode", PGProperty.GSS_ENC_MODE,
            "krbsrvname", PGProperty.KERBEROS_SERVER_NAME,
            "require_auth", PGProperty.REQUIRE_AUTH,
            "sslnegotiation", PGProperty.SSL_NEGOTIATION);

    /** Millrace's own time-outs find a dead connection, and the driver always speaks UTF-8 and never compresses. */
    private static final Set<String> NEEDLESS = Set.of(
            "keepalives_idle",
            "keepalives_interval",
            "keepalives_count",
            "tcp_user_timeout",
            "client_encoding",
            "sslcompression");

    private static final String IN_THE_ADDRESS = "give hosts and ports before the database, as in host:5432/database";
    private static final String IN_JAVA = "set that for Java's TLS as a whole";

    /** libpq's options that the driver lacks, each with what to do instead. */
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "host", IN_THE_ADDRESS,
            "hostaddr", IN_THE_ADDRESS,
            "port", IN_THE_ADDRESS,
            "service", "write the service's settings into the address",
            "passfile", "name the file in the environment variable PGPASSFILE",
            "sslcrl", IN_JAVA,
            "sslcrldir", IN_JAVA,
            "sslsni", IN_JAVA,
            "ssl_min_protocol_version", IN_JAVA,
            "ssl_max_protocol_version", IN_JAVA);

    void set(String name, String value) {
        switch (name) {
            case "target_session_attrs" -> checkTarget(name, value, "read-write", "primary", "any");
            case "targetServerType" -> checkTarget(name, value, "primary", "master", "preferPrimary", "any");
            case "sslmode" ->
                source.setSslMode(
                        oneOf(name, value, "disable", "allow", "prefer", "require", "verify-ca", "verify-full"));
            case "connect_timeout", "connectTimeout" -> source.setConnectTimeout(seconds(name, value));
            case "socketTimeout" -> source.setSocketTimeout(seconds(name, value));
            case "keepalives" ->
                source.setTcpKeepAlive(oneOf(name, value, "0", "1").equals("1"));
            case "load_balance_hosts" ->
                source.setLoadBalanceHosts(
                        oneOf(name, value, "disable", "random").equals("random"));
            default -> setByName(name, value);
        }
    }

    /** Applies what depends on several options. */
    void finish() {
        if ("system".equals(source.getSslRootCert())) {
            // As in libpq: anyone can get a certificate from a public authority, so the host's name must be checked.
            if (source.getSslMode() != null && !source.getSslMode().equals("verify-full")) {
                throw refusal("sslrootcert=system needs sslmode=verify-full; give that, or leave sslmode out");
            }
            source.setSslMode("verify-full");
            source.setSslRootCert(null);
            source.setSslfactory(DefaultJavaSSLFactory.class.getName());
        }
    }

    private void setByName(String name, String value) {
        if (UNSUPPORTED.containsKey(name)) {
            throw refusal("the address has libpq's option " + name + ", which the Java driver lacks; "
                    + UNSUPPORTED.get(name));
        }
        PGProperty property = RENAMED.getOrDefault(name, PGProperty.forName(name));
        if (property != null) {
            source.setProperty(property, value.isEmpty() ? null : value);
        } else if (!NEEDLESS.contains(name)) {
            throw refusal("the address has an option that the PostgreSQL driver does not know, " + name
                    + "; leave it out, or spell it as libpq or pgJDBC does");
        }
    }

    /** Whichever of these is given, only a server that takes writes is used. */
    private void checkTarget(String name, String value, String... allowed) {
        if (!Arrays.asList(allowed).contains(value)) {
            throw refusal("Millrace reads and writes only on the primary, which the address's " + name
                    + " does not ask for; leave it out, or give " + allowed[0]);
        }
    }

    private String oneOf(String name, String value, String... allowed) {
        if (!List.of(allowed).contains(value)) {
            throw refusal("the address's " + name + " is not valid; give one of " + String.join(", ", allowed));
        }
        return value;
    }

    private int seconds(String name, String value) {
        if (!value.matches("\\d{1,6}")) {
            throw refusal("the address's " + name + " is not valid; give a whole number of seconds");
        }
        return Integer.parseInt(value);
    }

    MillraceException refusal(String message) {
        return Code.INVALID_CONFIGURATION.failure(setting + ": " + message);
    }
}
