package dev.millrace.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.failure.Code;
import dev.millrace.spi.cluster.ClusterSettings;
import dev.millrace.spi.cluster.Membership;
import dev.millrace.spi.cluster.Roster;
import dev.millrace.task.Registration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Groups and listeners, over a membership whose rosters the test dictates. */
class ClusterTest {
    private static final Member SELF = new Member("self", "a:1");
    private static final Member OTHER = new Member("other", "b:1");

    private final Dictated engine = new Dictated();
    private final Cluster cluster = new Cluster(
            engine, new ClusterSettings("test", null, 1, null, new ClusterSettings.Alone(), null, List.of()));
    private final List<Integer> groupSizes = new CopyOnWriteArrayList<>();

    private static final class Dictated implements Membership, Membership.Provider {
        Consumer<Roster> observer;
        Set<String> groups = Set.of();

        void have(Member... members) {
            Map<String, Set<Member>> rosters =
                    groups.stream().collect(Collectors.toMap(group -> group, group -> Set.of(members)));
            observer.accept(new Roster(
                    List.of(members), new Assignment(SELF, Map.of(SELF, PartitionSet.ALL)), rosters, Set.of()));
        }

        @Override
        public Membership start(ClusterSettings settings, Consumer<Roster> observer) {
            this.observer = observer;
            have(SELF);
            return this;
        }

        @Override
        public void announce(Set<String> groups) {
            this.groups = groups;
            have(SELF);
        }

        @Override
        public Optional<String> failure() {
            return Optional.empty();
        }

        @Override
        public <T> Optional<T> part(Class<T> type) {
            return Optional.empty();
        }

        @Override
        public void close() {
            announce(Set.of());
        }
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aMemberStaysInAGroupUntilEachOfItsPlacesIsClosed() {
        Group first = cluster.join("g");
        Group second = cluster.join("g");

        first.close();
        first.close();
        assertThat(second.isHandledByMe("id")).isTrue();
        assertThat(first.isHandledByMe("id")).isFalse();

        second.close();
        assertThat(cluster.assignment("g").owners()).isEmpty();
    }

    @Test
    void aLateListenerHearsThePresentStateAndThenOnlyChanges() {
        Group group = cluster.join("g");
        engine.have(SELF, OTHER);
        var events = new CopyOnWriteArrayList<String>();
        cluster.onMember(event -> events.add(event.kind() + " " + event.member().id()));
        group.onChange(assignment -> groupSizes.add(assignment.owners().size()));

        engine.have(SELF, OTHER);
        engine.have(SELF);

        await().untilAsserted(() -> assertThat(groupSizes).containsExactly(2, 1));
        await().untilAsserted(() ->
                assertThat(events).containsExactly("JOINED self", "JOINED other", "UNREACHABLE other", "LEFT other"));
    }

    @Test
    void aListenerThatThrowsOrBlocksHarmsNobody() {
        Group group = cluster.join("g");
        var released = new Semaphore(0);
        group.onChange(assignment -> released.acquireUninterruptibly());
        group.onChange(assignment -> {
            groupSizes.add(assignment.owners().size());
            throw new AssertionError("on purpose");
        });

        engine.have(SELF, OTHER);

        await().untilAsserted(() -> assertThat(groupSizes).containsExactly(1, 2));
        released.release(2);
    }

    @Test
    void aRemovedListenerHearsNoMore() {
        Group group = cluster.join("g");
        var removed = new CopyOnWriteArrayList<Assignment>();
        Registration registration = group.onChange(removed::add);
        group.onChange(assignment -> groupSizes.add(assignment.owners().size()));
        await().until(() -> removed.size() == 1);

        registration.close();
        engine.have(SELF, OTHER);

        await().until(() -> groupSizes.size() == 2);
        assertThat(removed).hasSize(1);
    }

    @Test
    void aMemberThatHasLeftHandlesNothing() {
        Group group = cluster.join("g");

        cluster.close();

        assertThat(group.isHandledByMe("id")).isFalse();
        assertThatThrownBy(() -> group.onChange(assignment -> {})).hasFieldOrPropertyWithValue("code", Code.CLOSED);
    }
}
