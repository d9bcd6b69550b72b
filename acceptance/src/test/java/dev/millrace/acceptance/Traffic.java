package dev.millrace.acceptance;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writers that add to, change and delete accounts over HTTP, retry on any member, and read their own writes by key,
 * filter and search. Each account has one writer, so every answer is known exactly.
 */
public final class Traffic implements AutoCloseable {
    /** The views of {@link #viewsForEveryWay} that hold the accounts. */
    public static final List<String> EVERY_WAY = List.of("accounts", "by-index", "by-scan");

    private static final Map<String, Object> TOTALS = Map.of(
            "types", List.of("Deposited"), "key", "\"all\"", "fold", "{sum: ((.sum // 0) + $event.data.amount)}");
    private static final int ACCOUNTS_A_WRITER = 10;
    private static final int STEP = 50;
    private static final Set<Integer> REFUSALS = Set.of(0, 429, 503);

    private final List<Http> members;
    private final List<String> views;
    private final int readPercent;
    private final String patience;
    private final List<Thread> writers = new ArrayList<>();
    private final Map<String, Long> sums = new ConcurrentHashMap<>();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final AtomicLong deposits = new AtomicLong();
    private final AtomicLong answered = new AtomicLong();
    private final Queue<String> refused = new ConcurrentLinkedQueue<>();
    private final Queue<String> wrong = new ConcurrentLinkedQueue<>();
    private volatile boolean stopping;
    private volatile boolean abandoned;

    /**
     * Starts writing.
     *
     * @param readPercent how many writes in a hundred are read back
     * @param patience what each read gives as {@code wait}
     */
    public Traffic(List<Http> members, int writerCount, int readPercent, String patience) {
        this(members, List.of("accounts"), writerCount, readPercent, patience);
    }

    /** Starts writing, and reads each write back from one of some views of the accounts. */
    public Traffic(List<Http> members, List<String> views, int writerCount, int readPercent, String patience) {
        this.members = members;
        this.views = views;
        this.readPercent = readPercent;
        this.patience = patience;
        for (int number = 0; number < writerCount; number++) {
            int writer = number;
            var thread = new Thread(() -> write(writer), "writer " + writer);
            thread.setUncaughtExceptionHandler((same, failure) -> wrong.add(failure.toString()));
            writers.add(thread);
            thread.start();
        }
    }

    /** Returns the definition of the accounts' view, whose documents say which version made them. */
    public static Map<String, Object> accounts(int version) {
        return Map.of(
                "version",
                version,
                "streams",
                "account-",
                "fold",
                "if $event.type == \"Closed\" then null else {writer: $event.data.writer, madeBy: " + version
                        + ", sum: ((.sum // 0) + $event.data.amount)} end",
                "fields",
                Map.of("writer", "keyword", "sum", "number"),
                "indexes",
                List.of("writer"),
                "search",
                true);
    }

    /** Returns the configuration of that view, and of one that sums all deposits under a single key. */
    public static String views(int version) {
        return "views: " + Json.of(Map.of("accounts", accounts(version), "totals", TOTALS)) + "\n";
    }

    /** Returns those views, and the accounts twice more outside the grid: with an index, and with none. */
    public static String viewsForEveryWay() {
        Map<String, Object> indexed = new HashMap<>(accounts(1));
        indexed.putAll(Map.of("cache", "none", "search", false));
        Map<String, Object> scanned = new HashMap<>(indexed);
        scanned.remove("indexes");
        return "views: "
                + Json.of(Map.of(
                        "accounts",
                        accounts(1),
                        "totals",
                        TOTALS,
                        EVERY_WAY.get(1),
                        indexed,
                        EVERY_WAY.get(2),
                        scanned))
                + "\n";
    }

    /** Waits until so many more writes have been acknowledged. */
    public void awaitWrites(int more) {
        awaitMore("writes go on", acknowledged::size, more);
    }

    /** Waits until so many more reads have been answered. */
    public void awaitReads(int more) {
        awaitMore("reads are answered", answered::get, more);
    }

    /** Returns the calls that got no answer, or a 429 or 503. */
    public List<String> refusals() {
        return List.copyOf(refused);
    }

    public String summary() {
        return "%d events acknowledged, %d reads answered and right, %d calls refused"
                .formatted(acknowledged.size(), answered.get(), refused.size());
    }

    /** Lets each writer finish its append, and asserts that the log and every copy hold exactly what was acknowledged. */
    public void stopAndCheck(Http http) {
        stopping = true;
        eventually(() -> assertThat(writers).noneMatch(Thread::isAlive));
        assertThat(wrong).isEmpty();
        List<String> ids =
                events(http).stream().map(event -> event.get("id").asText()).toList();
        assertThat(ids).hasSameSizeAs(acknowledged);
        assertThat(new HashSet<>(ids).equals(acknowledged))
                .as("the log holds each acknowledged event")
                .isTrue();
        String fresh = "?after=head&wait=2m";
        for (String view : views) {
            assertThat(sumsIn(http.all("/views/" + view + "/documents" + fresh)))
                    .isEqualTo(sums);
        }
        assertThat(sumsIn(http.all("/views/accounts/search" + fresh))).isEqualTo(sums);
        assertThat(http.get("/views/totals/documents/all" + fresh)
                        .ok()
                        .at("/document/sum")
                        .asLong())
                .isEqualTo(deposits.get());
        for (String view : Stream.concat(views.stream(), Stream.of("totals")).toList()) {
            assertThat(http.post("/views/" + view + "/verify").ok().get("differences"))
                    .isEmpty();
        }
    }

    /** Reads the whole log. */
    public static List<JsonNode> events(Http http) {
        List<JsonNode> events = new ArrayList<>();
        for (String from = ""; from != null; ) {
            JsonNode page = http.get("/events?limit=4096" + from).ok();
            page.get("events").forEach(events::add);
            from = page.get("end").asBoolean()
                    ? null
                    : "&from=" + page.get("next").asText();
        }
        return events;
    }

    @Override
    public void close() {
        stopping = true;
        abandoned = true;
    }

    /** Each step has its own patience, so that only a standstill fails, however slow the machine is. */
    private void awaitMore(String what, LongSupplier count, int more) {
        long goal = count.getAsLong() + more;
        while (wrong.isEmpty() && count.getAsLong() < goal) {
            long next = Math.min(goal, count.getAsLong() + STEP);
            eventually(() -> assertThat(!wrong.isEmpty() || count.getAsLong() >= next)
                    .as(() -> what + "; " + summary())
                    .isTrue());
        }
    }

    private void write(int writer) {
        var random = new Random(writer);
        for (int count = 0; !stopping; count++) {
            String prefix = "account-" + writer + "-";
            String account = prefix + random.nextInt(ACCOUNTS_A_WRITER);
            long amount = random.nextInt(6) == 0 ? 0 : 1 + random.nextInt(1_000);
            String id = writer + "-" + count;
            Map<String, Object> event = Map.of(
                    "id",
                    id,
                    "type",
                    amount == 0 ? "Closed" : "Deposited",
                    "data",
                    Map.of("writer", "w" + writer, "amount", amount));
            String position = append(random, account, event);
            if (position == null) {
                return;
            }
            sums.compute(account, (same, sum) -> amount == 0 ? null : Long.valueOf((sum == null ? 0 : sum) + amount));
            deposits.addAndGet(amount);
            acknowledged.add(id);
            if (random.nextInt(100) < readPercent) {
                String fresh = "?after=" + position + "&wait=" + patience;
                String view = views.get(random.nextInt(views.size()));
                readKey(random, view, account, fresh);
                readAll(
                        random,
                        prefix,
                        view + "/documents" + fresh + "&where=" + Http.encode("writer = 'w" + writer + "'"));
                readAll(random, prefix, "accounts/search" + fresh + "&q=writer:w" + writer);
            }
        }
    }

    private String append(Random random, String account, Map<String, Object> event) {
        while (!abandoned) {
            Http.Reply reply = anyMember(random).post("/streams/" + account, Map.of("events", List.of(event)));
            if (!isRefusal(reply)) {
                return reply.ok().get("position").asText();
            }
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
        return null;
    }

    private void readKey(Random random, String view, String account, String fresh) {
        Http.Reply reply = anyMember(random).get("/views/" + view + "/documents/" + account + fresh);
        if (!isRefusal(reply)) {
            Long found = reply.status() == 404
                    ? null
                    : Long.valueOf(reply.ok().at("/document/sum").asLong());
            compare(account + fresh, found, sums.get(account));
        }
    }

    private void readAll(Random random, String prefix, String path) {
        Http.Reply reply = anyMember(random).get("/views/" + path);
        if (!isRefusal(reply)) {
            JsonNode page = reply.ok();
            Map<String, Long> found = new TreeMap<>();
            page.path(page.has("hits") ? "hits" : "documents")
                    .forEach(item -> found.put(
                            item.get("key").asText(), item.at("/document/sum").asLong()));
            Map<String, Long> expected = new TreeMap<>(sums);
            expected.keySet().removeIf(account -> !account.startsWith(prefix));
            compare(path, found, expected);
        }
    }

    private void compare(String read, Object found, Object expected) {
        answered.incrementAndGet();
        if (!Objects.equals(found, expected)) {
            wrong.add(read + " gave " + found + " instead of " + expected);
        }
    }

    private boolean isRefusal(Http.Reply reply) {
        return REFUSALS.contains(reply.status()) && refused.add(reply.status() + " " + reply.text());
    }

    private Http anyMember(Random random) {
        return members.get(random.nextInt(members.size()));
    }

    private static Map<String, Long> sumsIn(Map<String, JsonNode> documents) {
        return documents.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().get("sum").asLong()));
    }
}
