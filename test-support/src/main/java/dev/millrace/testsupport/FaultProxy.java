package dev.millrace.testsupport;

import dev.millrace.internal.concurrent.Signal;
import dev.millrace.internal.task.Daemons;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A TCP proxy on loopback that can cut, freeze or half-cut the connections through it. */
public final class FaultProxy implements AutoCloseable {
    /** What happens to the traffic. */
    public enum Mode {
        PASS,
        /** Connections are closed, new ones at once: the server looks stopped. */
        CUT,
        /** Bytes are held back in both directions until the mode changes. */
        FREEZE,
        /** Requests arrive, and a connection is closed instead of carrying its reply. */
        LOSE_REPLIES
    }

    private static final Pattern HOST_AND_PORT = Pattern.compile("(?<=[/@])([\\w.-]+):(\\d+)(?=/|\\?|$)");

    private final String host;
    private volatile int targetPort;
    private final ServerSocket listener;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Signal changed = new Signal();
    private volatile Mode mode = Mode.PASS;
    private volatile IntPredicate applies = port -> true;

    public FaultProxy(String host, int targetPort) {
        this.host = host;
        this.targetPort = targetPort;
        try {
            listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    /** Starts a proxy for the server that a URL names. */
    public static FaultProxy before(String url) {
        Matcher address = HOST_AND_PORT.matcher(url);
        if (!address.find()) {
            throw new IllegalArgumentException("the address has no host and port");
        }
        return new FaultProxy(address.group(1), Integer.parseInt(address.group(2)));
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Returns the URL with this proxy in the server's place. */
    public String reroute(String url) {
        return HOST_AND_PORT.matcher(url).replaceFirst("127.0.0.1:" + port());
    }

    /**
     * Sends new connections to another port of the same host, as a host name does after a failover. Those that are
     * open stay with the old server.
     */
    public void retarget(int port) {
        targetPort = port;
    }

    /** Freezes only the connections, open or new, that come from some ports. */
    public void freezeFrom(IntPredicate clientPorts) {
        Map<Integer, Boolean> asked = new ConcurrentHashMap<>();
        applies = port -> asked.computeIfAbsent(port, clientPorts::test);
        mode = Mode.FREEZE;
    }

    public void set(Mode mode) {
        applies = port -> true;
        this.mode = mode;
        if (mode == Mode.CUT) {
            sockets.forEach(this::discard);
        }
        changed.raise();
    }

    @Override
    public void close() {
        set(Mode.CUT);
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                connect(listener.accept());
            } catch (IOException closed) {
                return;
            }
        }
    }

    private void connect(Socket client) {
        sockets.add(client);
        if (mode == Mode.CUT) {
            discard(client);
            return;
        }
        try {
            var server = new Socket(host, targetPort);
            sockets.add(server);
            inBackground(() -> pump(client, server, false));
            inBackground(() -> pump(server, client, true));
        } catch (IOException serverIsDown) {
            discard(client);
        }
    }

    private void pump(Socket from, Socket to, boolean isReply) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            for (int length = in.read(buffer);
                    mayPass(isReply ? to : from, isReply) && length >= 0;
                    length = in.read(buffer)) {
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException ended) {
            // Either side hanging up ends the connection, as it would without a proxy.
        }
        sockets.remove(from);
    }

    private boolean mayPass(Socket client, boolean isReply) {
        for (long seen = changed.count();
                mode == Mode.FREEZE && applies.test(client.getPort());
                seen = changed.count()) {
            changed.awaitChange(seen, Duration.ofMinutes(1));
        }
        return mode != Mode.CUT && (mode != Mode.LOSE_REPLIES || !isReply);
    }

    private void discard(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void inBackground(Runnable work) {
        Daemons.named("fault proxy").newThread(work).start();
    }
}
