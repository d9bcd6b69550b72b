package dev.millrace.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.server.config.HttpSettings;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.HttpRefusal;
import dev.millrace.server.http.message.HttpRefusal.HttpCode;
import java.security.MessageDigest;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * Authorises requests. With tokens, the token decides. Without them every program on this machine is trusted, but no
 * web page is: a browser names the page in {@code Origin}, and a rebound DNS name shows in {@code Host}.
 */
final class AccessControl {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    private static final Pattern PORT = Pattern.compile(":\\d*$");

    private final Map<AccessRole, byte[]> tokens = new EnumMap<>(AccessRole.class);
    private final String ownHost;

    AccessControl(HttpSettings settings) {
        ownHost = HttpListener.inUrl(settings.host());
        add(AccessRole.READ, settings.tokens().read());
        add(AccessRole.WRITE, settings.tokens().write());
        add(AccessRole.ADMIN, settings.tokens().admin());
    }

    /** Returns all that the caller may do, as far as that had to be found out. */
    AccessRole check(AccessRole needed, Request request) {
        if (tokens.isEmpty()) {
            checkLocal(needed, request);
            return AccessRole.ADMIN;
        }
        return needed == AccessRole.ANYONE ? needed : checkToken(needed, request);
    }

    private void add(AccessRole role, @Nullable String token) {
        if (token != null) {
            tokens.put(role, token.getBytes(UTF_8));
        }
    }

    private AccessRole checkToken(AccessRole needed, Request request) {
        Matcher bearer = BEARER.matcher(Objects.toString(request.getHeaders().get("Authorization"), ""));
        if (!bearer.matches()) {
            throw new HttpRefusal(HttpCode.UNAUTHORIZED, "this call needs a token; send Authorization: Bearer TOKEN");
        }
        byte[] given = bearer.group(1).getBytes(UTF_8);
        AccessRole held = AccessRole.ANYONE;
        for (Map.Entry<AccessRole, byte[]> token : tokens.entrySet()) {
            // The time that this takes depends on the length of its first argument alone.
            if (MessageDigest.isEqual(given, token.getValue())) {
                held = token.getKey();
            }
        }
        if (held == AccessRole.ANYONE) {
            throw new HttpRefusal(
                    HttpCode.UNAUTHORIZED, "the token is not one of this server's; send one from http.tokens");
        }
        if (!held.includes(needed)) {
            throw new HttpRefusal(
                    HttpCode.FORBIDDEN,
                    "the " + held + " token does not cover this call; send the " + needed + " token");
        }
        return held;
    }

    private void checkLocal(AccessRole needed, Request request) {
        String authority = Objects.toString(request.getHeaders().get("Host"), ownHost);
        String host = PORT.matcher(authority).replaceFirst("");
        if (!LOOPBACK.matcher(host).matches() && !host.equalsIgnoreCase(ownHost)) {
            throw new HttpRefusal(
                    HttpCode.FORBIDDEN,
                    "a server without tokens answers only to a loopback Host; call it as localhost, or set http.tokens");
        }
        String origin = request.getHeaders().get("Origin");
        boolean foreignOrigin =
                origin != null && !origin.equalsIgnoreCase((request.isSecure() ? "https://" : "http://") + authority);
        // A page's plain GET, such as of an image, has no Origin. A link to the console is harmless.
        String site = request.getHeaders().get("Sec-Fetch-Site");
        boolean foreignSite = needed != AccessRole.ANYONE && site != null && site.endsWith("-site");
        if (foreignOrigin || foreignSite) {
            throw new HttpRefusal(
                    HttpCode.FORBIDDEN,
                    "the call comes from a web page of another Origin; make it from a program instead");
        }
    }
}
