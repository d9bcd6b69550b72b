package dev.millrace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.MillraceException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** Reads {@code postgresql://user:password@host:port/database?option=value}, with any part percent-encoded. */
final class PostgresAddress {

    private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+])(?::\\d{1,5})?";
    private static final Pattern FORM =
            Pattern.compile("postgres(?:ql)?://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?" + "(?<hosts>" + HOST
                    + "(?:," + HOST + ")*)(?:/(?<database>[^?@]*))?(?:\\?(?<options>[^@]*))?");

    private static final Pattern SOCKET = Pattern.compile("postgres(?:ql)?://(?:[^/?]*@)?(?:[/?]|%2[fF]|$)(?!.*@)");

    private final String setting;
    private final PGSimpleDataSource source = new PGSimpleDataSource();
    private final AddressOptions options;
    private final String hosts;

    /**
     * @param setting the name of the setting that holds the address, for messages
     * @throws MillraceException {@code invalid_configuration}, which never quotes the address
     */
    PostgresAddress(String setting, String address) {
        this.setting = setting;
        this.options = new AddressOptions(setting, source);
        Matcher parts = FORM.matcher(address);
        if (SOCKET.matcher(address).lookingAt()) {
            throw options.refusal("the address names no host, and the Java driver cannot use a Unix socket; "
                    + "give one, as in postgresql://user:password@localhost:5432/database");
        }
        if (!parts.matches()) {
            throw malformed();
        }
        hosts = parts.group("hosts");
        try {
            source.setUrl("jdbc:postgresql://" + hosts + "/");
            source.setUser(decode(parts.group("user")));
            source.setPassword(decode(parts.group("password")));
            source.setDatabaseName(decode(parts.group("database")));
            setDefaults();
            Optional.ofNullable(parts.group("options")).stream()
                    .flatMap(query -> Arrays.stream(query.split("&")))
                    .filter(option -> !option.isEmpty())
                    .forEach(this::setOption);
            options.finish();
            if (source.getDatabaseName() == null) {
                source.setDatabaseName(source.getUser());
            }
        } catch (IllegalArgumentException quotesTheAddress) {
            throw malformed();
        }
    }

    String setting() {
        return setting;
    }

    /** Returns the hosts and ports, which are safe to show. */
    String hosts() {
        return hosts;
    }

    /** Returns a source of connections that are not pooled. */
    PGSimpleDataSource source() {
        return source;
    }

    private void setDefaults() {
        source.setApplicationName("millrace");
        source.setConnectTimeout(SqlDatabase.CONNECT_SECONDS);
        source.setLoginTimeout(2 * SqlDatabase.CONNECT_SECONDS);
        source.setSocketTimeout(SqlDatabase.REPLY_SECONDS);
        source.setTcpKeepAlive(true);
        // The server's details quote the values of a statement.
        source.setLogServerErrorDetail(false);
        if (hosts.contains(",")) {
            source.setTargetServerType("primary");
        }
    }

    private void setOption(String option) {
        String[] pair = option.split("=", 2);
        if (pair.length < 2) {
            throw options.refusal("the address has an option without a value; write each as in sslmode=verify-full");
        }
        options.set(pair[0], Objects.requireNonNullElse(decode(pair[1]), ""));
    }

    private static @Nullable String decode(@Nullable String part) {
        // Outside a web form, a plus is a plus.
        return part == null || part.isEmpty() ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    private MillraceException malformed() {
        return options.refusal("the address is not of the form postgresql://user:password@host:5432/database; "
                + "percent-encode any / ? @ or % in the password");
    }
}
