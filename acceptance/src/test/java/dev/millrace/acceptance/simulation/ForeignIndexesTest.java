package dev.millrace.acceptance.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.acceptance.simulation.Ledger.Deposited;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.testsupport.MemoryIndex;
import dev.millrace.view.Revision;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.View;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A member meets indexes that it did not make, or cannot reach. */
class ForeignIndexesTest {
    private final World world = new World(1);
    private final Ledger ledger = new Ledger(world.log);
    private final Checks checks = new Checks(world, ledger);

    @BeforeEach
    void appendOneEvent() {
        ledger.append("account-1", new Deposited(1));
    }

    @Test
    void anIndexThatOutlivedItsCatalogIsNotTakenForANewGenerations() {
        var definition =
                new IndexDefinition(BoundView.of(Ledger.view(1)).outline().schema(), SearchOptions.DEFAULT);
        Json body = Json.of(new Ledger.Account(99, 1));
        world.search.create("accounts.1", definition);
        world.search
                .index("accounts.1", definition)
                .write(List.of(new Document(
                        "account-1", new Revision(7), Position.START, Document.State.PRESENT, body, Json.NULL)));

        world.start(Ledger.view(1));
        world.settle();

        checks.assertSettled();
    }

    @Test
    void aSweepOfTheIndexThatTriesTheSettingsOutDoesNotFailTheApply() {
        SimulatedMember member = world.start();
        world.onceAt(member, "after SearchStore.create", () -> {
            world.search.identities().keySet().forEach(world.search::drop);
            throw new MillraceException(Code.INDEX_MISSING, "swept");
        });

        member.views()
                .apply(Ledger.view(1)
                        .searchable(SearchOptions.DEFAULT.withSettings(Json.parse("{\"number_of_shards\":2}"))));
        world.settle();

        checks.assertSettled();
    }

    @Test
    void aSecondProcessLeavesTheEmbeddedIndexAloneUntilTheFirstHasDied() {
        SimulatedMember first = startApart(new MemoryIndex(), Ledger.view(1));
        SimulatedMember second = startApart(new MemoryIndex(), Ledger.view(1));
        ledger.append("account-2", new Deposited(2));
        world.runFor(Duration.ofSeconds(30));
        assertThat(first.control().status().generation()).isEqualTo(1);
        checks.assertSearchIsComplete(first, world.log.head());

        first.kill();
        world.runFor(Duration.ofSeconds(30));

        assertThat(second.control().status().generation()).isEqualTo(2);
        checks.assertSearchIsComplete(second, world.log.head());
    }

    @Test
    void aProcessThatClosesHandsTheEmbeddedIndexOverAtOnce() {
        SimulatedMember first = startApart(new MemoryIndex(), Ledger.view(1));
        first.views().close();
        first.kill();

        checks.assertSearchIsComplete(startApart(new MemoryIndex(), Ledger.view(1)), world.log.head());
    }

    @Test
    void aProcessThatRestartsOnItsOwnIndexDoesNotWaitForItself() {
        var disk = new MemoryIndex();
        startApart(disk, Ledger.view(1)).kill();

        assertThat(startApart(disk, Ledger.view(2)).control().status().version())
                .isEqualTo(2);
    }

    @Test
    void aProcessWithoutTheViewNeverTakesItsIndexForLost() {
        startApart(new MemoryIndex(), Ledger.view(1)).kill();
        SimulatedMember writer = startApart(new MemoryIndex());
        world.runFor(Duration.ofSeconds(30));

        assertThat(writer.control().status().generation()).isEqualTo(1);
    }

    private SimulatedMember startApart(MemoryIndex embedded, View<?>... views) {
        var member = new SimulatedMember(world, "apart" + world.members.size());
        member.keepApart(embedded);
        world.members.add(member);
        member.start(List.of(views));
        world.settle();
        return member;
    }
}
