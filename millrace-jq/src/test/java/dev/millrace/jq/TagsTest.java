package dev.millrace.jq;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.log.Event;
import dev.millrace.view.Fold;
import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TagsTest {
    private static final Event UNTAGGED = SampleEvents.withData("{}");
    private static final Event TAGGED = new Event(
            UNTAGGED.stream(),
            UNTAGGED.version(),
            UNTAGGED.position(),
            "e2",
            "Paid",
            UNTAGGED.time(),
            UNTAGGED.recordedAt(),
            UNTAGGED.payload(),
            UNTAGGED.metadata(),
            new LinkedHashSet<>(List.of("b", "a")));

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".tags",
                "$event.tags",
                "$event[\"tags\"]",
                "{tags} | .tags",
                ". as {tags: $all} | $all",
                "[.tags[]]",
                "getpath([\"tags\"])"
            })
    void tagsAreAlwaysAnArray(String program) {
        assertThat(Jq.rank(program).apply(TAGGED)).hasToString("[\"b\",\"a\"]");
        assertThat(Jq.rank(program).apply(UNTAGGED)).hasToString("[]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$event",
                "$event + {a: 1}",
                "$event | del(.id)",
                "$event | .a = 1",
                "{all: [$event]}",
                "{text: ($event | tojson)}",
                "$event | with_entries(.)",
                "{names: ($event | keys)}"
            })
    void aWholeEventHasTagsOnlyIfItWasGivenSome(String program) {
        Fold<JsonNode> fold = Jq.fold(program);

        assertThat(fold.encode(fold.apply(null, UNTAGGED)).toString()).doesNotContain("tags");
        assertThat(fold.encode(fold.apply(null, TAGGED)).toString()).contains("tags");
    }

    @Test
    void anEventThatADocumentKeepsActsAlikeWhetherOrNotItWasStored() {
        Fold<JsonNode> fold =
                Jq.fold("if . == null then $event else {earlier: .tags, has: ($event | has(\"tags\"))} end");
        JsonNode kept = fold.apply(null, UNTAGGED);

        assertThat(fold.encode(fold.apply(kept, UNTAGGED)))
                .hasToString("{\"earlier\":null,\"has\":false}")
                .isEqualTo(fold.encode(fold.apply(fold.decode(fold.encode(kept)), UNTAGGED)));
    }
}
