package dev.millrace.examples.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.examples.requests.IdempotentRequests.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdempotentRequestsTest {
    @Test
    void aKeyIsClaimedReplayedAndRefusedForAnotherBody(@TempDir Path data) {
        var now = new AtomicReference<>(Instant.now());
        try (Millrace millrace = Millrace.builder()
                .data(data)
                .clock(now::get)
                .collection(IdempotentRequests.CLAIMS)
                .start()) {
            var requests = new IdempotentRequests(millrace);
            assertThatThrownBy(() -> requests.handle("k", "pay 20", () -> {
                        throw new IllegalStateException("the member died");
                    }))
                    .hasMessage("the member died");
            assertThat(requests.handle("k", "pay 20", () -> "too early").status())
                    .isEqualTo(409);

            now.set(now.get().plus(IdempotentRequests.LEASE));

            assertThat(requests.handle("k", "pay 20", () -> "first")).isEqualTo(new Reply(201, "first"));
            now.set(now.get().plus(Duration.ofHours(23)));
            assertThat(requests.handle("k", "pay 20", () -> "second")).isEqualTo(new Reply(200, "first"));
            assertThat(requests.handle("k", "pay 90", () -> "third").status()).isEqualTo(422);
        }
    }
}
