package dev.millrace.acceptance.chaos;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.acceptance.Site;
import dev.millrace.acceptance.Stack;
import dev.millrace.acceptance.Traffic;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes on real servers under real faults. {@code scripts/chaos} runs the long form. */
class ChaosTest {
    private final long seed = Long.getLong("millrace.seed", System.nanoTime());
    private final Random random = new Random(seed);

    @TempDir
    Path directory;

    private Members members;
    private Traffic traffic;

    @Test
    void noFaultGivesAWrongAnswerOrLosesAnEvent() {
        System.out.println("Chaos: seed " + seed);
        try (Site site = Stack.POSTGRES_ELASTICSEARCH.fresh();
                var started = new Members(directory, site)) {
            members = started;
            ServerProcess founder = members.all().get(0).launch().awaitReady();
            try (var writing = new Traffic(members.clients(), Traffic.EVERY_WAY, 6, 50, "1s")) {
                traffic = writing;
                traffic.awaitReads(10);
                restart(members.all().subList(1, 3));
                for (Runnable fault : faults()) {
                    fault.run();
                    traffic.awaitReads(Project.size(20, 200));
                }
                members.all().subList(1, 3).forEach(ServerProcess::terminate);
                traffic.awaitReads(20);
                traffic.stopAndCheck(founder.http());
                System.out.println("Chaos: " + traffic.summary());
            }
            assertConsumerSawEveryEventInStreamOrder(founder.http());
        }
    }

    private List<Runnable> faults() {
        if (!Project.isLongRun()) {
            return List.of(() -> kill(1), () -> kill(2), this::freeze, () -> duringARebuild(this::splitTwoAgainstOne));
        }
        List<Runnable> faults = new ArrayList<>(List.of(
                () -> kill(1),
                () -> kill(2),
                this::freeze,
                this::split,
                this::splitTwoAgainstOne,
                this::restartOneByOne,
                () -> duringARebuild(this::split),
                () -> duringARebuild(this::freeze),
                () -> duringARebuild(() -> kill(2))));
        Collections.shuffle(faults, random);
        return faults;
    }

    private void kill(int count) {
        List<ServerProcess> order = shuffled();
        List<ServerProcess> victims = order.subList(0, count);
        victims.forEach(victim -> victim.signal("KILL"));
        Members.awaitSize(count + " killed, noticed", order.subList(count, 3), 3 - count);
        assertEveryReadIsAnswered(order.subList(count, 3));
        traffic.awaitReads(10);
        victims.forEach(ServerProcess::awaitExit);
        restart(victims);
    }

    private void freeze() {
        List<ServerProcess> order = shuffled();
        order.get(0).signal("STOP");
        Members.awaitSize("frozen, noticed", order.subList(1, 3), 2);
        traffic.awaitWrites(5);
        order.get(0).signal("CONT");
        Members.awaitSize("thawed, merged", order, 3);
    }

    private void split() {
        members.setNetwork(FaultProxy.Mode.FREEZE);
        Members.awaitSize("split, noticed", members.all(), 1);
        traffic.awaitReads(30);
        members.setNetwork(FaultProxy.Mode.PASS);
        Members.awaitSize("healed, merged", members.all(), 3);
    }

    private void splitTwoAgainstOne() {
        List<ServerProcess> order = shuffled();
        members.isolate(order.get(0));
        Members.awaitSize("one cut off, noticed by the two", order.subList(1, 3), 2);
        Members.awaitSize("one cut off, noticed by itself", order.subList(0, 1), 1);
        assertEveryReadIsAnswered(order);
        traffic.awaitReads(30);
        members.setNetwork(FaultProxy.Mode.PASS);
        Members.awaitSize("healed, merged", order, 3);
    }

    /** Reads keys of every writer, and so of the partitions that have just been lost too, without leave to wait. */
    private static void assertEveryReadIsAnswered(List<ServerProcess> survivors) {
        for (ServerProcess member : survivors) {
            for (int account = 0; account < 60; account++) {
                Http.Reply reply = member.http()
                        .get("/views/accounts/documents/account-" + account % 6 + "-" + account / 6 + "?wait=0s");
                assertThat(reply.status()).as(reply.text()).isIn(200, 404);
            }
            Traffic.EVERY_WAY.forEach(view ->
                    member.http().get("/views/" + view + "/documents?wait=0s").ok());
        }
    }

    private void restartOneByOne() {
        for (int number = 0; number < 3; number++) {
            List<ServerProcess> others = new ArrayList<>(members.all());
            ServerProcess leaving = others.remove(number);
            leaving.terminate();
            Members.awaitSize("stopped, noticed", others, 2);
            restart(List.of(leaving));
            traffic.awaitReads(10);
        }
    }

    /** Slows a rebuild down so that it lasts through a fault, and then lets it finish. */
    private void duringARebuild(Runnable fault) {
        Http http = members.all().get(0).http();
        http.post("/views/accounts/throttle?part=build&rate=1").ok();
        int generation = http.post("/views/accounts/rebuild")
                .ok()
                .at("/building/generation")
                .asInt();
        fault.run();
        http.post("/views/accounts/throttle?part=build&rate=off").ok();
        eventually(() -> assertThat(
                        http.get("/views/accounts").ok().get("generation").asInt())
                .isEqualTo(generation));
    }

    private void restart(List<ServerProcess> stopped) {
        stopped.forEach(ServerProcess::launch);
        stopped.forEach(ServerProcess::awaitReady);
        Members.awaitSize("started, joined", members.all(), 3);
    }

    private List<ServerProcess> shuffled() {
        List<ServerProcess> order = new ArrayList<>(members.all());
        Collections.shuffle(order, random);
        return order;
    }

    private void assertConsumerSawEveryEventInStreamOrder(Http http) {
        Map<String, Long> lengths = Traffic.events(http).stream()
                .collect(Collectors.groupingBy(event -> event.get("stream").asText(), Collectors.counting()));
        eventually(() -> {
            Map<String, Long> consumed = new HashMap<>();
            for (String line : Files.readAllLines(directory.resolve(ConsumingServer.JOURNAL))) {
                String[] cells = line.split(" ", -1);
                long version = Long.parseLong(cells[1]);
                assertThat(version)
                        .as("the next event of " + cells[0])
                        .isLessThanOrEqualTo(consumed.getOrDefault(cells[0], 0L));
                consumed.merge(cells[0], version + 1, Math::max);
            }
            assertThat(consumed).isEqualTo(lengths);
        });
    }
}
