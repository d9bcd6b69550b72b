package dev.millrace.internal.http;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.internal.command.Decider;
import dev.millrace.log.Events;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** All that a client has been told. Only who has made or copied it changes it, and only before it is used. */
public final class ClientSettings {
    public List<String> urls = List.of();
    public @Nullable String token;
    public @Nullable Path authority;
    public @Nullable SSLContext tls;
    public Duration timeout = Duration.ofSeconds(60);
    public Duration retryFor = Duration.ofSeconds(30);
    public Duration failoverAfter = Duration.ofSeconds(5);

    /** Whether a read that may scan a store can go on beyond the time limit, as long as the server shows life. */
    public boolean waitsForScans;

    public Events events = Events.of();
    public List<Module> modules = List.of();
    public int decideAttempts = Decider.DEFAULT_ATTEMPTS;
    public Cures cures =
            new Cures("start it, or check the URL", "the client's URL", "the client's token", "the client's ca");

    /**
     * How messages name the settings, which a program and the command line give in different ways.
     *
     * @param noServer what to do if nothing listens
     */
    public record Cures(String noServer, String url, String token, String authority) {}

    public ClientSettings copy() {
        var copy = new ClientSettings();
        copy.urls = urls;
        copy.token = token;
        copy.authority = authority;
        copy.tls = tls;
        copy.timeout = timeout;
        copy.retryFor = retryFor;
        copy.failoverAfter = failoverAfter;
        copy.waitsForScans = waitsForScans;
        copy.events = events;
        copy.modules = modules;
        copy.decideAttempts = decideAttempts;
        copy.cures = cures;
        return copy;
    }

    /** Returns the defaults, for one server. */
    public static ClientSettings of(String url) {
        var settings = new ClientSettings();
        settings.urls = List.of(url);
        return settings;
    }
}
