package dev.millrace.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.NewEvent;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class CommandScenarioTest {

    record Added(int amount) {}

    private static final Entity<Integer> TOTALS = Entity.byTag("total:", Integer.class)
            .on(Added.class, (sum, added) -> (sum == null ? 0 : sum) + added.amount());

    private final CommandScenario scenario = CommandScenario.of().given(TOTALS, "a", new Added(2));

    @Test
    void oneDecisionBuildsOnAnother() {
        scenario.when(CommandScenarioTest::doubling)
                .then(TOTALS, "a", new Added(2))
                .when(CommandScenarioTest::doubling)
                .then(TOTALS, "a", new Added(4));

        assertThat(scenario.state(TOTALS, "a")).contains(8);
    }

    @Test
    void otherDataTagsOrStreamsFailTheTest() {
        scenario.when(CommandScenarioTest::doubling);

        assertThat(List.<Runnable>of(
                        () -> scenario.then(TOTALS, "a", new Added(3)),
                        () -> scenario.then("total:a", new Added(2)),
                        () -> scenario.then("other", NewEvent.of(new Added(2)).withTags("total:a")),
                        () -> scenario.then(TOTALS, "a", new Added(2), new Added(2)),
                        scenario::thenNothing,
                        () -> scenario.thenThrows(RuntimeException.class, "")))
                .allSatisfy(check -> assertThatThrownBy(check::run).isInstanceOf(AssertionError.class));
    }

    @Test
    void limitsAndRepeatsAreThoseOfTheLog() {
        Consumer<Command> once =
                command -> command.append("s", NewEvent.of(new Added(1)).withId("1"));

        scenario.when(once)
                .when(once)
                .thenNothing()
                .when(command -> command.append("s", Collections.nCopies(1_001, new Added(1))))
                .thenThrows(MillraceException.class, "1,000 events");
    }

    @Test
    void aRefusalMustBeExpected() {
        CommandScenario refused = CommandScenario.of().when(CommandScenarioTest::doubling);

        assertThatThrownBy(refused::thenNothing).hasMessageContaining("the decision threw");
        refused.thenThrows(MillraceException.class, "there is no Integer");
    }

    private static void doubling(Command command) {
        command.append(TOTALS, "a", new Added(command.require(TOTALS, "a")));
    }
}
