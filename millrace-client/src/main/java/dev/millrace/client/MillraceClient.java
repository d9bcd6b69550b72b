package dev.millrace.client;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.api.MillraceApi;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.log.Events;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A deployment that runs on servers, through the same interfaces as an embedded one. It needs no engine. It is safe for any
 * number of threads, so an application makes one and keeps it. Applications do not implement it.
 *
 * <pre>{@code
 * try (MillraceClient millrace = MillraceClient.connect("https://millrace:7700", token)) {
 *     Position written = millrace.log().append("order-1", Expected.none(), new Placed("ada", "blue kettle")).position();
 *     Optional<Order> order = millrace.view("orders", Order.class).after(written).get("order-1");
 * }
 * }</pre>
 *
 * <p>Reads, appends and decisions are repeated when an answer is lost, on another member if there is one. Any other change is
 * repeated only if it is known to have had no effect, and otherwise fails with {@code unavailable}.
 */
public interface MillraceClient extends MillraceApi {
    /** Makes a client of a server without tokens, as {@link Builder#connect} does. */
    static MillraceClient connect(String url) {
        return builder().url(url).connect();
    }

    /** Makes a client as {@link Builder#connect} does. */
    static MillraceClient connect(String url, @Nullable String token) {
        return builder().url(url).token(token).connect();
    }

    static Builder builder() {
        return new Builder(new ClientSettings());
    }

    /** Returns whether any member says that it is ready. Each is asked once, and the token is not checked. */
    boolean isReady();

    /** Finishes the asynchronous appends that have been taken, and fails all other calls with {@code closed}. */
    @Override
    void close();

    /** The settings of a client. It is immutable: each method returns a new builder. */
    final class Builder {
        private final ClientSettings settings;

        private Builder(ClientSettings settings) {
            this.settings = settings;
        }

        /**
         * Adds the addresses of members of one site, singly or separated by commas. The client uses the first until that
         * fails, and then the next.
         */
        public Builder url(String... urls) {
            return with(changed -> changed.urls =
                    Stream.concat(settings.urls.stream(), Stream.of(urls)).toList());
        }

        /** Sets one of the server's {@code http.tokens}; null for none. */
        public Builder token(@Nullable String token) {
            return with(changed -> changed.token = token);
        }

        /** Trusts the certificates in a PEM file, instead of those that the JVM trusts. */
        public Builder ca(Path pem) {
            return with(changed -> changed.authority = pem);
        }

        /** Uses the application's own TLS settings, in place of {@link #ca}. */
        public Builder sslContext(SSLContext tls) {
            return with(changed -> changed.tls = tls);
        }

        /**
         * Sets how long one call may take, with all its retries, before it fails with {@code unavailable}; by default, 60
         * seconds. The time that the caller has asked it to wait, as with {@code after}, is added.
         */
        public Builder timeout(Duration limit) {
            return with(changed -> changed.timeout = checked("timeout", limit, 1));
        }

        /**
         * Sets how long a call is repeated while no member can answer it; by default, 30 seconds. Each member is tried once
         * even if this is zero.
         */
        public Builder retryFor(Duration patience) {
            return with(changed -> changed.retryFor = checked("retryFor", patience, 0));
        }

        /**
         * Sets how late an answer may be before the member is asked whether it lives, and how long it then has to say so; by
         * default, 5 seconds. So a frozen member is left after twice this time, and a slow one is waited for.
         */
        public Builder failoverAfter(Duration silence) {
            return with(changed -> changed.failoverAfter = checked("failoverAfter", silence, 1));
        }

        /** Adds types of event, with their aliases and upcasters, for all that this client writes and reads. */
        public Builder events(Events events) {
            return with(changed -> changed.events = settings.events.and(events));
        }

        /** Adds a module of Jackson 2, for the application's events, documents and parameters. */
        public Builder jacksonModule(Module module) {
            return with(changed -> changed.modules =
                    Stream.concat(settings.modules.stream(), Stream.of(module)).toList());
        }

        /** Sets how often a decision that keeps losing races is run; by default, 30 times. */
        public Builder decideAttempts(int attempts) {
            return with(changed -> changed.decideAttempts = Decider.checkAttempts(attempts));
        }

        /**
         * Makes the client. It calls no server yet, so an application can start while that is down.
         *
         * @throws MillraceException {@code invalid_configuration} if a setting cannot be used
         */
        public MillraceClient connect() {
            var client = new RemoteMillrace(settings);
            client.checkEvents();
            return client;
        }

        private Builder with(Consumer<ClientSettings> change) {
            ClientSettings changed = settings.copy();
            change.accept(changed);
            return new Builder(changed);
        }

        private static Duration checked(String setting, Duration time, int leastMillis) {
            if (time.compareTo(Duration.ofMillis(leastMillis)) < 0 || time.compareTo(Duration.ofDays(365)) > 0) {
                throw Code.INVALID_CONFIGURATION.failure(
                        "the client's " + setting + " is out of range; give " + leastMillis + "ms to 365d");
            }
            return time;
        }
    }
}
