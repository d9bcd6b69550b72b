package dev.millrace.internal.net;

import java.net.ConnectException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An address of the form {@code http(s)://[user:password@]host[:port][/path]}. The host may hold underscores, as the names
 * of containers do. {@link URI} does not take that for a host, and so neither does the JDK's HTTP client.
 */
public final class WebAddress {
    private static final Pattern UNDERSCORED =
            Pattern.compile("(\\w+://(?:[^/@]*@)?+)([a-zA-Z0-9.-]*_[\\w.-]*)((?:[:/].*)?)");

    private final URI uri;
    private final String host;

    private WebAddress(URI uri, String host) {
        this.uri = uri;
        this.host = host;
    }

    /** Reads an address, or gives nothing for any other form. It throws nothing that could quote a password. */
    public static Optional<WebAddress> parse(String url) {
        Matcher parts = UNDERSCORED.matcher(url);
        boolean isUnderscored = parts.matches();
        try {
            var uri = new URI(isUnderscored ? parts.group(1) + "host" + parts.group(3) : url);
            // An @ past the host is the end of a password with a bare / in it, whose start would pass for a port.
            boolean isPlain = String.valueOf(uri.getScheme()).matches("(?i)https?")
                    && uri.getHost() != null
                    && uri.getPort() <= 0xFFFF
                    && uri.getRawQuery() == null
                    && uri.getRawFragment() == null
                    && !uri.getRawPath().contains("@");
            return isPlain
                    ? Optional.of(new WebAddress(uri, isUnderscored ? parts.group(2) : uri.getHost()))
                    : Optional.empty();
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    /** Returns {@code user:password}, decoded, if the address has them. */
    public @Nullable String credentials() {
        return uri.getUserInfo();
    }

    public boolean isEncrypted() {
        return uri.getScheme().equalsIgnoreCase("https");
    }

    /** Returns cause and cure if Java can never connect to this address. */
    public Optional<String> obstacle() {
        return isEncrypted() && host.contains("_")
                ? Optional.of("names a host with an underscore, for which Java accepts no certificate; give the host"
                        + " another name, such as a network alias with a hyphen")
                : Optional.empty();
    }

    /**
     * Returns what to give the JDK's HTTP client. A host with an underscore is looked up each time, and named by its number.
     *
     * @param target a path and query, encoded, to put after the address
     */
    public URI resolve(String target) throws ConnectException {
        if (!host.contains("_")) {
            return URI.create(this + target);
        }
        try {
            String number = InetAddress.getByName(host).getHostAddress();
            return URI.create(spell(number.contains(":") ? "[" + number + "]" : number) + target);
        } catch (UnknownHostException e) {
            var unreachable = new ConnectException("no host is called " + host);
            unreachable.initCause(e);
            throw unreachable;
        }
    }

    private String spell(String name) {
        return uri.getScheme().toLowerCase(Locale.ROOT) + "://" + name + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath().replaceFirst("/+$", "");
    }

    /** Returns the address without credentials, and without a slash at its end. */
    @Override
    public String toString() {
        return spell(host);
    }
}
