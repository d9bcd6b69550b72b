package dev.millrace.hazelcast;

import static dev.millrace.hazelcast.Members.settle;
import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.Cluster;
import dev.millrace.failure.Code;
import dev.millrace.testsupport.Ports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SecretTest {
    private static final String SECRET = "correct horse battery staple";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final int GREETING = 68;
    private static final int PART = 32;

    private final Members members = new Members();
    private final int port = Ports.free();
    private final Cluster.Builder joining = members.builder().seeds("127.0.0.1:" + port);

    @AfterEach
    void stop() {
        members.close();
    }

    @Test
    void onlyAMemberWithTheSecretJoinsAndAnotherIsToldWhy() {
        Cluster first = startTheFirst();

        assertFails(Code.INVALID_CONFIGURATION, () -> members.start(joining.secret(SECRET + "!")))
                .contains("127.0.0.1:" + port, "another secret", "cluster.secret")
                .doesNotContain(SECRET);
        assertFails(Code.INVALID_CONFIGURATION, () -> members.start(joining.port(Ports.free())))
                .contains("another secret");
        assertThat(members.start(joining.port(Ports.free()).name("another cluster"))
                        .members())
                .hasSize(1);
        assertThat(first.members()).hasSize(1);

        settle(first, members.start(joining.port(Ports.free()).secret(SECRET)));
    }

    @Test
    void aListenerMustProveItTooAndWhatItHeardCannotBeReplayed() throws IOException {
        byte[] heard;
        try (var listener = new ServerSocket(port, 1, LOOPBACK)) {
            var hearing = CompletableFuture.supplyAsync(() -> echoTheProof(listener));
            assertFails(Code.INVALID_CONFIGURATION, () -> members.start(joining.secret(SECRET)))
                    .contains("another secret");
            heard = hearing.join();
        }
        assertThat(heard).hasSize(GREETING + PART);
        assertThat(new String(heard, ISO_8859_1)).doesNotContain(SECRET);

        startTheFirst();
        assertThat(answerTo(heard)).hasSize(PART + 1).endsWith(0);
    }

    @Test
    void hazelcastsOwnGreetingGetsNoAnswerAndSilentCallersKeepNobodyOut() throws IOException {
        Cluster first = startTheFirst();
        assertThat(answerTo("HZC".getBytes(ISO_8859_1))).isEmpty();

        var silent = new ArrayList<Socket>();
        try {
            while (silent.size() < 50) {
                silent.add(new Socket(LOOPBACK, port));
            }
            assertThat(members.start(joining.secret(SECRET)).members()).contains(first.self());
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    /** Both are refused before a port is bound. */
    @Test
    void beyondLoopbackASecretIsNeededAndAShortOneIsRefused() {
        assertFails(
                        Code.INVALID_CONFIGURATION,
                        () -> members.start(joining.host("0.0.0.0").advertise("127.0.0.1")))
                .contains("beyond loopback", "cluster.secret");
        assertFails(Code.INVALID_CONFIGURATION, () -> joining.secret("hunter2"))
                .contains("16 characters")
                .doesNotContain("hunter2");
    }

    private Cluster startTheFirst() {
        return members.start(members.builder().port(port).secret(SECRET));
    }

    /** Plays a listener without the secret, and returns what the caller sent. */
    private static byte[] echoTheProof(ServerSocket listener) {
        try (Socket caller = listener.accept()) {
            listener.close();
            var heard = new ByteArrayOutputStream();
            heard.write(caller.getInputStream().readNBytes(GREETING));
            caller.getOutputStream().write(new byte[PART]);
            byte[] proof = caller.getInputStream().readNBytes(PART);
            heard.write(proof);
            caller.getOutputStream()
                    .write(ByteBuffer.allocate(1 + PART)
                            .put((byte) 1)
                            .put(proof)
                            .array());
            return heard.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] answerTo(byte[] bytes) throws IOException {
        var answer = new ByteArrayOutputStream();
        try (var socket = new Socket(LOOPBACK, port)) {
            socket.getOutputStream().write(bytes);
            try {
                socket.getInputStream().transferTo(answer);
            } catch (SocketException reset) {
                // A member that hangs up on unread bytes resets the connection.
            }
        }
        return answer.toByteArray();
    }
}
