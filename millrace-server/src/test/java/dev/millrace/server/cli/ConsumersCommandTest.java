package dev.millrace.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.consumer.EventConsumer;
import dev.millrace.log.Filter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsumersCommandTest {
    @Test
    void anOperatorFindsAFailingEventSkipsItReplaysAndDropsTheConsumer(@TempDir Path directory) throws IOException {
        try (var session = new Session(directory, Session.REQUESTS)) {
            assertThat(session.run("consumers").ok()).contains("no consumers");
            session.run("append", "order-1", "Bad", "{}").ok();
            session.run("append", "order-1", "Good", "{}").ok();
            List<String> handled = new CopyOnWriteArrayList<>();
            EventConsumer mailer = session.server.millrace().consume("mailer", Filter.ALL, event -> {
                if (event.type().equals("Bad")) {
                    throw new IOException("no such mailbox");
                }
                handled.add(event.type());
            });
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(session.run("consumers").ok())
                            .containsPattern("mailer +\\w+ +2 +1 +behind")
                            .contains("no such mailbox"));
            assertThat(session.run("consumers", "problems", "mailer").ok()).contains("order-1", "1 problem");

            session.run("consumers", "skip", "mailer", "order-1").ok();
            mailer.awaitCaughtUp(Duration.ofMinutes(1));
            assertThat(handled).containsExactly("Good");

            session.run("consumers", "throttle", "mailer", "50").ok();
            assertThat(session.run("consumers", "pause", "mailer").ok()).contains("paused, at most 50/s");
            assertThat(session.run("consumers", "reset", "mailer", "start", "--json")
                            .json()
                            .get("lag")
                            .asLong())
                    .isEqualTo(2);
            assertThat(session.run("consumers", "resume", "mailer").ok()).doesNotContain("paused");

            assertThat(session.run("consumers", "reset", "mailer").failed(2)).contains("start, head or a position");
            assertThat(session.run("consumers", "mailer").failed(2)).contains("status, problems");
            assertThat(session.run("consumers", "drop").failed(2)).contains("name");
            assertThat(session.run("consumers", "drop", "mailer").ok()).contains("Dropped");
            assertThat(session.run("consumers", "status", "mailer").failed(1)).contains("no consumer mailer");
        }
    }
}
