package dev.millrace.acceptance.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.HazelcastInstance;
import dev.millrace.Millrace;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import dev.millrace.failure.MillraceException;
import dev.millrace.query.Query;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Project;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Two sites on one real database, with a third writer beside them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SitesContract {
    private static final int KEYS = 12;

    final String name = Deployments.freshName();
    Millrace east;
    Millrace west;

    private final AtomicReference<Duration> clockAhead = new AtomicReference<>(Duration.ZERO);
    private final Map<Millrace, MeterRegistry> members = new LinkedHashMap<>();
    private final Random seeds = new Random(6);

    abstract String addressOf(String site);

    /** Changes a key without going through Millrace; null deletes it. */
    abstract void writeDirectly(String key, Item item);

    /** Reads the database without going through Millrace. */
    abstract Map<String, Item> readDirectly();

    abstract void dropDirectly();

    /** Runs changes of which the western feed cannot hear, then or later. */
    abstract void unheardInTheWest(Runnable changes);

    @BeforeAll
    void startSites() {
        east = start("east");
        west = start("west");
    }

    @AfterAll
    void stopSites() {
        members.keySet().forEach(Millrace::close);
    }

    @Test
    void afterRandomWritesFromAllSidesBothGridsEqualTheDatabase() {
        writeFromAllSides();

        assertBothGridsEqualTheDatabase();
    }

    @Test
    void aMemberJoinsWithoutALoadAndTakesOverWhenTheFeedsMemberIsKilled() {
        writeFromAllSides();
        assertBothGridsEqualTheDatabase();
        Millrace first = east;
        double loadsBefore = count(first, "loads");

        east = start("east", first.cluster().self().address());
        HazelcastInstance engine = first.cluster().unwrap(HazelcastInstance.class);
        eventually(() -> assertThat(engine.getPartitionService().isClusterSafe()
                        && !east.cluster().assignment().partitions().isEmpty())
                .isTrue());
        writeFromAllSides();
        assertBothGridsEqualTheDatabase();
        assertThat(count(first, "loads")).isEqualTo(loadsBefore);
        assertThat(count(east, "loads") + count(east, "changes")).isZero();

        engine.getLifecycleService().terminate();
        writeAtRandom(seeds.nextLong(), this::writeDirectly);
        assertBothGridsEqualTheDatabase();
        first.close();
        writeFromAllSides();
        assertBothGridsEqualTheDatabase();
    }

    @Test
    void afterLostHistoryBothGridsEqualTheDatabase() {
        items(west).put("vanishes", Item.of(1));

        unheardInTheWest(() -> {
            writeDirectly("vanishes", null);
            writeAtRandom(seeds.nextLong(), this::writeDirectly);
        });

        assertBothGridsEqualTheDatabase();
    }

    @Test
    void afterTheCollectionIsDroppedBothGridsAreEmptyAndFollowItAgain() {
        items(west).put("dropped", Item.of(1));

        dropDirectly();

        eventually(() -> assertThat(Item.inGrid(items(east))).isEmpty());
        eventually(() -> assertThat(Item.inGrid(items(west))).isEmpty());
        writeFromAllSides();
        assertBothGridsEqualTheDatabase();
    }

    @Test
    void of32ClaimsFromTwoSitesExactlyOneWinsAlsoOverAnExpiredEntry() {
        ExecutorService pool = Executors.newFixedThreadPool(32);
        try {
            for (int first : List.of(0, 100)) {
                var gate = new CompletableFuture<Void>();
                List<CompletableFuture<Item>> claims = IntStream.range(first, first + 32)
                        .mapToObj(n -> gate.thenApplyAsync(opened -> claim(n % 2 == 0 ? east : west, Item.of(n)), pool))
                        .toList();
                clockAhead.updateAndGet(ahead -> ahead.plusHours(2));
                gate.complete(null);

                List<Item> holders =
                        claims.stream().map(CompletableFuture::join).toList();
                assertThat(holders).containsOnly(readDirectly().get("claim"));
                assertThat(holders.get(0).n()).isGreaterThanOrEqualTo(first);
            }
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void anETagFailsAfterAForeignUpdate() {
        String etag = items(east).put("a", Item.of(1)).etag();
        assertThat(items(west).getFresh("a").map(Entry::etag)).contains(etag);

        writeDirectly("a", Item.of(2));

        assertThatThrownBy(() -> items(east).put(Put.of("a", Item.of(3)), Precondition.etag(etag)))
                .isInstanceOfSatisfying(
                        PreconditionFailedException.class,
                        e -> assertThat(e.current(Item.class)).contains(Item.of(2)));
    }

    /** Returns the document that holds the key, as this claimant was told: its own if it won. */
    private static Item claim(Millrace member, Item mine) {
        try {
            return items(member)
                    .put(Put.of("claim", mine).ttl(Duration.ofHours(1)), Precondition.absent())
                    .document();
        } catch (PreconditionFailedException lost) {
            return lost.current(Item.class).orElseThrow();
        }
    }

    private Millrace start(String site, String... seedAddresses) {
        var meters = new SimpleMeterRegistry();
        Millrace member = Millrace.builder()
                .name(name)
                .site(site)
                .documents(addressOf(site))
                .cluster(Cluster.builder().port(Ports.free()).seeds(seedAddresses))
                .clock(() -> Instant.now().plus(clockAhead.get()))
                .meters(meters)
                .collection(Item.ITEMS)
                .start();
        members.put(member, meters);
        return member.awaitReady(Duration.ofMinutes(2));
    }

    private void writeFromAllSides() {
        Stream.<BiConsumer<String, Item>>of(through(east), through(west), this::writeDirectly)
                .map(writer -> {
                    long seed = seeds.nextLong();
                    return CompletableFuture.runAsync(
                            () -> writeAtRandom(seed, writer), work -> new Thread(work).start());
                })
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static BiConsumer<String, Item> through(Millrace member) {
        return (key, item) -> {
            if (item == null) {
                items(member).delete(key);
            } else {
                items(member).put(key, item);
            }
        };
    }

    private static void writeAtRandom(long seed, BiConsumer<String, Item> writer) {
        var random = new Random(seed);
        for (int write = 0; write < Project.size(20, 1_000); write++) {
            writer.accept("k" + random.nextInt(KEYS), random.nextInt(4) == 0 ? null : Item.of(random.nextInt(1_000)));
        }
    }

    private void assertBothGridsEqualTheDatabase() {
        Map<String, Item> all = readDirectly();
        Map<String, Item> indexed = new HashMap<>(all);
        indexed.values().removeIf(item -> !item.tenant().equals("t1"));
        for (Millrace site : List.of(east, west)) {
            eventually(() -> assertThat(Item.inGrid(items(site))).isEqualTo(all));
            eventually(() -> assertThat(Item.matching(items(site), Query.where("tenant = 't1'")))
                    .isEqualTo(indexed));
        }
    }

    /** Waits for an assertion to hold, through the failures of queries while a grid loads. */
    static void eventually(Runnable assertion) {
        await().atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .ignoreException(MillraceException.class)
                .untilAsserted(assertion::run);
    }

    private double count(Millrace member, String meter) {
        return members.get(member).get("millrace.collection." + meter).counter().count();
    }

    private static DocumentCollection<Item> items(Millrace member) {
        return member.collection(Item.ITEMS);
    }
}
