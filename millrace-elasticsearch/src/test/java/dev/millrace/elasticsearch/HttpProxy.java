package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/** Stands on loopback before a real server, and lets a test answer in its place or change what passes. */
final class HttpProxy implements AutoCloseable {
    record Request(String method, String path, String authorization, String type, String body) {
        boolean isBulk() {
            return path.contains("/_bulk");
        }

        Request with(String other) {
            return new Request(method, path, authorization, type, other);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    volatile Function<Request, ServerReply> behaviour = this::pass;

    private final SearchServer target;
    private final HttpServer listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** @param tls null for plain HTTP */
    HttpProxy(String address, SSLContext tls) throws IOException {
        target = Elasticsearch.at(address).connect();
        var loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        listener = tls == null ? HttpServer.create(loopback, 0) : HttpsServer.create(loopback, 0);
        if (listener instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        listener.setExecutor(threads);
        listener.createContext("/", this::handle);
        listener.start();
    }

    String url() {
        return (listener instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + listener.getAddress().getPort();
    }

    ServerReply pass(Request request) {
        try {
            return target.send(
                    request.method(),
                    request.path(),
                    request.type(),
                    request.body().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ServerReply reply(int status, String body) {
        return new ServerReply(status, body.getBytes(UTF_8));
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    exchange.getRequestHeaders().getFirst("Content-Type"),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            requests.add(request);
            ServerReply reply = behaviour.apply(request);
            exchange.sendResponseHeaders(reply.status(), reply.body().length);
            exchange.getResponseBody().write(reply.body());
        }
    }

    @Override
    public void close() {
        listener.stop(0);
        threads.shutdownNow();
    }
}
