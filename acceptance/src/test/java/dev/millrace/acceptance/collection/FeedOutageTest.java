package dev.millrace.acceptance.collection;

import static dev.millrace.acceptance.collection.Item.ITEMS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a member that does not follow the feed answers while the follower's feed is down. */
class FeedOutageTest {
    private static final List<String> FEED = List.of("CollectionStore.changes", "ChangeFeed.poll");

    private final Rig rig = new Rig();
    private DocumentCollection<Item> items;

    @BeforeEach
    void startTwoMembers() {
        rig.join(ITEMS);
        rig.settle();
        items = rig.join(ITEMS);
        items.put("a", Item.of(1));
        rig.settle();
    }

    @Test
    void readsGoToTheStoreUntilTheFeedIsBack() {
        failFor(60, FEED);
        rig.writeElsewhere("a", Item.of(2));

        assertThat(items.get("a").map(Entry::document)).contains(Item.of(2));
        assertThat(Item.inGrid(items)).isEqualTo(Map.of("a", Item.of(2)));

        rig.beforeCall = call -> {};
        rig.settle();
        assertThat(Item.inGrid(items)).isEqualTo(Map.of("a", Item.of(2)));
    }

    @Test
    void aShortOutageLeavesTheGridAsItIs() {
        failFor(5, FEED);

        assertThat(Item.inGrid(items)).containsOnlyKeys("a");
    }

    @Test
    void whileTheWholeStoreIsDownTheGridServesWhatItHas() {
        failFor(60, List.of("CollectionStore.", "ChangeFeed.poll"));

        assertThat(items.get("a").map(Entry::document)).contains(Item.of(1));
    }

    private void failFor(int seconds, List<String> calls) {
        rig.beforeCall = call -> {
            if (calls.stream().anyMatch(call::startsWith)) {
                throw new MillraceException(Code.UNAVAILABLE, "the cause");
            }
        };
        for (int second = 0; second < seconds; second++) {
            rig.now = rig.now.plusSeconds(1);
            for (Rig.Step task : rig.tasks) {
                try {
                    task.step();
                } catch (MillraceException e) {
                    assertThat(e).hasMessage("the cause");
                }
            }
        }
    }
}
