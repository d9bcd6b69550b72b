package dev.millrace.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.document.Catalog;
import dev.millrace.document.ChangeFeed;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a {@link DocumentStore} that several processes share must do besides. Extend it, and give an opener. */
public abstract class SharedDocumentsContract extends DocumentStoreFixture {
    @Test
    void processesThatStartTogetherShareWhatTheyCreate() {
        together(4, process -> {
            DocumentStore own = open(name, "main");
            own.table("t").put(List.of(document("key-" + process, 1)));
            own.collection("c").put(List.of(entry("key-" + process)));
            return own.catalog().compareAndSet("key-" + process, Catalog.ABSENT, Json.NULL);
        });

        assertThat(get(store().table("t"), keys(4))).hasSize(4);
        assertThat(store().collection("c").scan(null, 10, Limits.PAGE_BYTES).entries())
                .hasSize(4);
        assertThat(store().catalog().list("")).containsOnlyKeys(keys(4));
    }

    @Test
    void sitesShareCollectionsAndNothingElse() {
        DocumentStore other = open(name, "main-2");
        try (ChangeFeed feed = other.collection("c").changes(null, () -> {})) {
            feed.poll();
            fill(store());
            awaitChanges(feed, "a");
        }

        assertThat(other.collection("c").get("a")).isPresent();
        assertHasNoViews(other);
    }

    @Test
    void deploymentsWithTheLongestNamesShareNothing() {
        String stem = name + "x".repeat(47 - name.length());
        String site = "s".repeat(48);
        fill(open(stem + "1", site));

        DocumentStore other = open(stem + "2", site);

        assertThat(other.collection("c").get("a")).isEmpty();
        assertHasNoViews(other);
    }

    @Test
    void namesThatJoinToTheSameTextAreKeptApartOrRefused() {
        store().collection("eu_x").put(List.of(entry("a")));
        DocumentStore other = open(name + "_eu", "main");
        try {
            assertThat(other.collection("x").get("a")).isEmpty();
        } catch (MillraceException refused) {
            assertThat(refused.code()).isEqualTo(Code.INVALID_CONFIGURATION);
            assertThat(refused).hasMessageContaining(name + "_eu_x");
        }
    }

    @Test
    void aCallAfterCloseFailsAsClosed() {
        Catalog catalog = store().catalog();
        closeStores();

        assertThatThrownBy(() -> catalog.get("a"))
                .isInstanceOfSatisfying(
                        MillraceException.class, e -> assertThat(e.code()).isEqualTo(Code.CLOSED));
    }

    private static void fill(DocumentStore store) {
        store.catalog().compareAndSet("a", Catalog.ABSENT, Json.NULL);
        store.table("t").put(List.of(document("a", 1)));
        store.collection("c").put(List.of(entry("a")));
    }

    private static void assertHasNoViews(DocumentStore store) {
        assertThat(store.catalog().list("")).isEmpty();
        assertThat(store.tables()).isEmpty();
        assertThat(get(store.table("t"), List.of("a"))).isEmpty();
    }
}
