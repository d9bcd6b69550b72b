package dev.millrace.hazelcast.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.nio.MemberSocketInterceptor;
import dev.millrace.spi.cluster.ClusterSettings;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has both ends of a new connection prove that they know the cluster's secret, before Hazelcast reads from it.
 *
 * <pre>
 * caller:   "MLR2", SHA-256 of the cluster's name, 32 random bytes
 * listener: 32 random bytes
 * caller:   HMAC-SHA-256(secret, "caller" + both random numbers + the name's hash)
 * listener: 1 and the same with "listener"; or 0
 * </pre>
 *
 * <p>A proof holds for one connection and one role, so it can be neither replayed nor reflected. The listener proves
 * last, so whoever merely reaches the port gets nothing to test guesses against.
 */
final class Handshake implements MemberSocketInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);
    private static final SecureRandom RANDOM = new SecureRandom();

    private static final byte[] GREETING = "MLR2".getBytes(UTF_8);
    private static final byte[] ACCEPTED = {1};
    private static final byte[] REFUSED = {0};
    private static final String HMAC = "HmacSHA256";
    private static final int BYTES = 32;

    /** For the whole exchange, so that a peer cannot hold a thread by sending slowly. */
    private static final Duration LIMIT = Duration.ofSeconds(5);

    private final SecretKeySpec key;
    private final byte[] cluster;

    /** The addresses that this member has called, and that last turned out to have another secret. */
    private final Set<String> strangers = ConcurrentHashMap.newKeySet();

    Handshake(ClusterSettings settings) {
        String secret = settings.secret() == null ? "" : settings.secret().text();
        this.key = new SecretKeySpec(sha256(secret), HMAC);
        this.cluster = sha256(settings.name());
    }

    /** Returns what to tell the user if a member of this cluster's name has turned out to have another secret. */
    Optional<String> mismatch() {
        return strangers.stream().sorted().findFirst().map(Handshake::explain);
    }

    @Override
    public void init(Properties properties) {}

    @Override
    public void onConnect(Socket socket) throws IOException {
        var wire = new Wire(socket);
        byte[] mine = challenge();
        wire.write(GREETING, cluster, mine);
        byte[] theirs = wire.read(BYTES);
        wire.write(proof("caller", mine, theirs));
        String address = socket.getInetAddress().getHostAddress() + ":" + socket.getPort();
        if (!wire.reads(ACCEPTED) || !wire.reads(proof("listener", mine, theirs))) {
            if (strangers.add(address)) {
                LOG.warn("{}", explain(address));
            }
            throw new ProtocolException("the listener has another secret");
        }
        strangers.remove(address);
        socket.setSoTimeout(0);
    }

    @Override
    public void onAccept(Socket socket) throws IOException {
        var wire = new Wire(socket);
        // Hazelcast's own greeting has three bytes, after which its sender waits.
        if (!wire.reads(Arrays.copyOf(GREETING, 1))
                || !wire.reads(Arrays.copyOfRange(GREETING, 1, GREETING.length))
                || !wire.reads(cluster)) {
            throw new ProtocolException("the caller is no member of this cluster, or is of another release");
        }
        byte[] theirs = wire.read(BYTES);
        byte[] mine = challenge();
        wire.write(mine);
        if (!wire.reads(proof("caller", theirs, mine))) {
            wire.write(REFUSED);
            throw new ProtocolException("the caller has another secret");
        }
        wire.write(ACCEPTED, proof("listener", theirs, mine));
        socket.setSoTimeout(0);
    }

    private static String explain(String address) {
        return "the member at " + address
                + " has another secret, so this one cannot join it; give every member the same"
                + " cluster.secret, or give none and the same document store";
    }

    private static byte[] challenge() {
        var bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private byte[] proof(String role, byte[] callers, byte[] listeners) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            Stream.of(role.getBytes(UTF_8), callers, listeners, cluster).forEach(mac::update);
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new LinkageError("every JVM has " + HMAC, e);
        }
    }

    private static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new LinkageError("every JVM has SHA-256", e);
        }
    }

    /** Reads exactly what is asked for, since what follows is Hazelcast's. */
    private static final class Wire {
        private final Socket socket;
        private final long deadline = System.nanoTime() + LIMIT.toNanos();

        Wire(Socket socket) {
            this.socket = socket;
        }

        void write(byte[]... parts) throws IOException {
            for (byte[] part : parts) {
                socket.getOutputStream().write(part);
            }
        }

        boolean reads(byte[] expected) throws IOException {
            return MessageDigest.isEqual(expected, read(expected.length));
        }

        byte[] read(int count) throws IOException {
            var bytes = new byte[count];
            for (int done = 0; done < count; ) {
                long left = Duration.ofNanos(deadline - System.nanoTime()).toMillis();
                if (left <= 0) {
                    throw new SocketTimeoutException("the other end did not finish the handshake in time");
                }
                socket.setSoTimeout((int) left);
                int more = socket.getInputStream().read(bytes, done, count - done);
                if (more < 0) {
                    throw new EOFException("the other end is no member of this cluster, or is of another release");
                }
                done += more;
            }
            return bytes;
        }
    }
}
