package dev.millrace.acceptance.overload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.Http;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Clients that each do one kind of thing over and over, and check each answer against those that they may get. */
final class Flood {
    private static final String MEGABYTE = "\"" + "x".repeat(1_000_000) + "\"";
    private static final String LARGE_EVENT = "{\"type\": \"Large\", \"data\": " + MEGABYTE + "}";
    private static final String LARGE = "{\"events\": [" + String.join(",", Collections.nCopies(4, LARGE_EVENT)) + "]}";
    private static final String DEEP = "{\"events\": [{\"type\": \"Deep\", \"data\": " + "[".repeat(200_000) + "}]}";
    private static final String CROWDED = "{\"events\": [" + "{},".repeat(2_000_000) + "{}]}";
    private static final String OVERSIZED = " ".repeat(9_000_000);
    private static final String POST =
            "POST /streams/never HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
    private static final Duration BACK_OFF = Duration.ofSeconds(1);

    private final Http http;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> answers = new ConcurrentHashMap<>();
    private final CountDownLatch over = new CountDownLatch(1);

    private interface Step {
        void take(int client) throws Exception;
    }

    Flood(Http http) {
        this.http = http;
    }

    /** Returns the ids of the writers' events that the server acknowledged. */
    Set<String> acknowledged() {
        return acknowledged;
    }

    /** Returns how often each kind of client got each status. */
    Map<String, Integer> answers() {
        return new TreeMap<>(answers);
    }

    void run(int clients, Duration length) throws Exception {
        for (int i = 0; i < 5; i++) {
            http.post("/streams/large", LARGE).ok();
        }
        http.get("/views/large/search?limit=1&after=head&wait=2m").ok();
        List<Step> kinds = kinds();
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            List<Future<Void>> running = IntStream.range(0, clients)
                    .mapToObj(client -> threads.submit(repeat(kinds.get(client % kinds.size()), client)))
                    .toList();
            over.await(length.toMillis(), TimeUnit.MILLISECONDS);
            over.countDown();
            for (Future<Void> client : running) {
                client.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private List<Step> kinds() {
        return List.of(
                this::write,
                this::write,
                client -> expect("probe", http.get("/health/live"), 200),
                client -> expect("query", http.get("/views/counts/documents?after=head"), 200, 429, 503),
                client -> expect("search", http.get("/views/counts/search?after=head"), 200, 429, 503),
                client -> expect("large page", discard(get("/streams/large")), 200, 429),
                client -> expect("large query", discard(get("/views/large/documents")), 200, 429),
                client -> expect("large search", discard(get("/views/large/search")), 200, 429),
                client -> expect("large document", discard(get("/views/large/documents/1")), 200, 429),
                client -> expect("large append", discard(post(LARGE)), 200, 429),
                client -> expect("oversized", discard(post(OVERSIZED)), 413),
                client -> expect("crowded", discard(post(CROWDED)), 413, 429),
                client -> expect("deep", http.post("/streams/never", DEEP), 400, 429),
                client -> expect("malformed", http.post("/streams/never", "{\"events\": [{\"type\": "), 400, 429),
                client -> expect("not HTTP", discard("\0\1\2 nonsense\r\n\r\n"), 400),
                client -> stall(POST + "Content-Le"),
                client -> stall(POST + "Content-Length: 8000000\r\n\r\n" + MEGABYTE),
                client -> stall(get("/events/live?streams=large")),
                client -> stall(get("/streams/large?limit=" + (1 + client % 20))));
    }

    private Callable<Void> repeat(Step step, int client) {
        return () -> {
            try {
                while (over.getCount() > 0) {
                    step.take(client);
                }
                return null;
            } finally {
                over.countDown();
            }
        };
    }

    private void write(int client) throws InterruptedException {
        String id = UUID.randomUUID().toString();
        Http.Reply reply =
                http.post("/streams/writer-" + client, Map.of("events", List.of(Map.of("id", id, "type", "T"))));
        if (reply.isOk()) {
            acknowledged.add(id);
        }
        expect("append", reply, 200, 429);
    }

    private void expect(String kind, Http.Reply reply, Integer... statuses) throws InterruptedException {
        answers.merge(kind + " " + reply.status(), 1, Integer::sum);
        assertThat(reply.status()).as("%s: %s", kind, reply.text()).isIn((Object[]) statuses);
        if (reply.status() == 429) {
            over.await(BACK_OFF.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Sends a request whole and reads its reply, keeping only the status: this process's heap is small too. */
    private Http.Reply discard(String... request) throws IOException {
        try (Socket socket = send(request)) {
            String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
            return new Http.Reply(Integer.parseInt(start.substring("HTTP/1.1 ".length())), start);
        }
    }

    /** Sends some text, and then neither sends nor reads until the flood is over, when it resets the connection. */
    private void stall(String text) throws IOException, InterruptedException {
        Socket socket = send(text);
        try (socket) {
            socket.setSoLinger(true, 0);
            over.await();
        }
    }

    private Socket send(String... parts) throws IOException {
        var socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(http.url()).getPort());
        socket.setSoTimeout((int) http.timeout().toMillis());
        for (String part : parts) {
            for (int from = 0; from < part.length(); from += 1 << 16) {
                socket.getOutputStream()
                        .write(part.substring(from, Math.min(from + (1 << 16), part.length()))
                                .getBytes(UTF_8));
            }
        }
        return socket;
    }

    private static String get(String target) {
        return "GET " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    }

    private static String[] post(String body) {
        return new String[] {POST + "Connection: close\r\nContent-Length: " + body.length() + "\r\n\r\n", body};
    }
}
