package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One process runs a consumer, and another that only shares its stores operates it. */
class RemoteConsumersTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final List<String> handled = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MONGODB"})
    void itIsListedSkippedResetAndDroppedWhileItRuns(Servers documents, @TempDir Path data) {
        Millrace.Builder shared = Millrace.builder()
                .name(Deployments.freshName())
                .log(Servers.POSTGRES.address())
                .documents(documents.address());
        try (Millrace application = shared.data(data.resolve("application")).start();
                Millrace operator = shared.data(data.resolve("operator")).start()) {
            assertThat(operator.consumers()).isEmpty();
            Position first = append(application, "a", "bad");
            append(application, "b", "one");
            Position third = append(application, "c", "two");
            append(application, "d", "three");
            application.consume(ConsumerDefinition.of("mailer")
                    .on(Shop.Placed.class, placed -> {
                        if (placed.note().equals("bad")) {
                            throw new IllegalStateException("no such mailbox");
                        }
                        handled.add(placed.note());
                    })
                    .keyByTag("customer:")
                    .threads(2));
            ConsumerControl mailer = operator.consumer("mailer");
            eventually(() -> assertThat(operator.consumers())
                    .singleElement()
                    .extracting("position", "lag", "heldStreams")
                    .containsExactly(operator.log().head(), 4L, 1L));

            mailer.reset(third);
            assertThat(mailer.problems(10)).singleElement().extracting("key").isEqualTo("customer:ada");
            mailer.skip("customer:ada");
            mailer.awaitCaughtUp(PATIENCE);
            assertThat(handled).containsExactly("one", "two", "three");

            handled.clear();
            mailer.reset(first);
            mailer.awaitCaughtUp(PATIENCE);
            assertThat(handled).containsExactly("one", "two", "three");

            mailer.drop();
            assertThat(application.consumers()).isEmpty();
        }
    }

    private static Position append(Millrace millrace, String stream, String note) {
        return millrace.log()
                .append(
                        stream,
                        Expected.any(),
                        NewEvent.of(new Shop.Placed("ada", note)).withTags(List.of("customer:ada")))
                .position();
    }
}
