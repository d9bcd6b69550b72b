package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.consumer.EventConsumer;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lists that an operator pages through, and the orders that name their target. */
@ExtendWith(Served.Shared.class)
class InspectingTest {
    private final Served served;
    private final Client http;
    private final String name = Client.fresh("i").substring(0, 9);
    private final String view = "/views/" + name;

    InspectingTest(Served served) {
        this.served = served;
        this.http = served.client();
    }

    @AfterEach
    void dropTheView() {
        http.delete(view);
    }

    @Test
    void streamsAreFoundByPrefixOrAnyPartInAnyCase() {
        Stream.of("a-Müller", "b-other", "c-MÜLLER.x", "c-MÜLLER.x", "d-müller")
                .forEach(id -> http.append(name + id, "T", "1"));

        assertThat(pages(
                        "/streams?prefix=" + name + "&containing=" + Client.encode("müll") + "&limit=2",
                        "/streams",
                        each -> each.get("stream").asText() + "@" + each.get("version")))
                .containsExactly(name + "a-Müller@0", name + "c-MÜLLER.x@1", name + "d-müller@0");
        assertThat(http.get("/streams?limit=1&containing=" + name + "b")
                        .ok()
                        .json("/cursor")
                        .isNull())
                .isTrue();
        assertThat(http.get("/streams?prefix=" + name + "&containing=r.").each("/streams", "stream"))
                .containsExactly(name + "c-MÜLLER.x");
        assertThat(http.get("/streams?prefix=%00").ok().json("/streams")).isEmpty();
        http.get("/streams?cursor=nonsense").fails(400, "invalid_input").contains("cursor");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"key\": \".stream\"",
                "\"key\": \".stream | ascii_downcase\"",
                "\"key\": \".data.key\"",
                "\"keyByTag\": \"of:\""
            })
    void aKeysEventsComeInPagesWithTheirEffects(String keys) {
        apply(1, keys + """
                , "newest": ".data.n", "fold": "if $event.type == \\"Set\\" then $event.data elif $event.type == \\"Delete\\" then null \
                elif $event.type == \\"Break\\" then error(\\"no\\") else empty end\"""");
        String key = keys.contains(".stream") ? name : "k" + name;
        for (String event : List.of("Set 2", "Set 1", "Other 3", "Delete 4", "Set 5", "Break 6", "Set 7")) {
            String[] parts = event.split(" ", -1);
            http.post("/streams/" + name, """
                    {"events": [{"type": "%s", "tags": ["of:%s"], "data": {"key": "%s", "n": %s}}]}""".formatted(parts[0], key, key, parts[1]))
                    .ok();
        }
        http.get(view + "?after=head&wait=2m").ok();

        for (int limit : new int[] {2, 7}) {
            assertThat(pages(
                            view + "/documents/" + key + "/history?limit=" + limit,
                            "/steps",
                            step -> step.get("effect").asText()))
                    .containsExactly("parked", "failed", "changed", "deleted", "unchanged", "outdated", "changed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "none"})
    void problemsComeInPagesOfOneGeneration(String cache) {
        String definition = "\"fold\": \"error(\\\"no\\\")\", \"switch\": \"manual\", \"cache\": \"" + cache + "\"";
        // Some of these share a partition.
        List<String> keys =
                IntStream.range(0, 60).mapToObj(number -> name + number).toList();
        served.millrace()
                .log()
                .appendAll(keys.stream()
                        .map(key -> Append.of(key, Expected.any(), NewEvent.of("T", 1)))
                        .toList());
        apply(1, definition);
        await().atMost(Client.PATIENCE)
                .until(() -> http.get(view).json("/problems").asInt() == keys.size());

        assertThat(pages(
                        view + "/problems?limit=1",
                        "/problems",
                        problem -> problem.get("key").asText()))
                .containsExactlyInAnyOrderElementsOf(keys);

        String cursor = http.get(view + "/problems?limit=1").text("/cursor");
        apply(2, definition);
        http.get(view + "/problems?of=build&cursor=" + cursor).fails(409, "wrong_state");
    }

    @Test
    void anOrderForAnotherGenerationDoesNothing() {
        IntStream.rangeClosed(1, 3)
                .forEach(version ->
                        apply(version, "\"fold\": \"{n: " + version + "}\", \"switch\": \"manual\", \"search\": true"));

        for (String verb : List.of("switch", "cancel")) {
            http.post(view + "/" + verb + "?generation=2")
                    .fails(409, "wrong_state")
                    .contains("generation 3 (version 3), not 2");
            http.post(view + "/" + verb + "?generation=").fails(400, "invalid_input");
        }
        assertThat(http.get(view).text("/building/generation")).isEqualTo("3");
        http.post(view + "/switch?generation=3").ok();
        await().atMost(Client.PATIENCE)
                .until(() -> http.get(view).json("/building").isNull());

        Stream.of("rebuild?generation=1", "reindex?generation=1", "rollback?generation=3")
                .forEach(order -> http.post(view + "/" + order).fails(409, "wrong_state"));
        assertThat(http.get(view).json("/building").isNull()).isTrue();
        http.post(view + "/reindex?generation=3").ok();
        http.post(view + "/cancel?generation=4").ok();
        http.post(view + "/rollback?generation=1").ok();
    }

    @Test
    void aConsumersProblemsComeInPagesAndASkipNamesItsEvent() {
        Stream.of("a", "a", "b", "c").forEach(id -> http.append(name + id, "T", "1"));
        try (EventConsumer consumer = served.millrace().consume(name, Filter.streams(name), event -> {
            throw new IOException("no");
        })) {
            await().atMost(Client.PATIENCE).until(() -> consumer.status().heldStreams() == 3);
            assertThat(pages(
                            "/consumers/" + name + "/problems?limit=2",
                            "/problems",
                            problem -> problem.get("key").asText()))
                    .containsExactlyInAnyOrder(name + "a", name + "b", name + "c");

            String skip = "/consumers/" + name + "/skip?stream=" + name + "a&eventVersion=0";
            http.post(skip).ok();
            await().atMost(Client.PATIENCE)
                    .untilAsserted(
                            () -> http.post(skip).fails(409, "wrong_state").contains("now fails on event 1"));
            consumer.drop();
        }
    }

    private void apply(int version, String rest) {
        http.put(view, "{\"version\": " + version + ", \"streams\": \"" + name + "\", " + rest + "}")
                .ok();
    }

    private List<String> pages(String target, String items, Function<JsonNode, String> show) {
        List<String> all = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            Response page = http.get(target + "&cursor=" + cursor).ok();
            assertThat(page.json(items)).isNotEmpty();
            page.json(items).valueStream().map(show).forEach(all::add);
            cursor = page.json("/cursor").textValue();
        }
        return all;
    }
}
