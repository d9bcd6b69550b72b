package dev.millrace.internal.removal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.testsupport.MemoryLog;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BurstsTest {
    private final MemoryLog store = new MemoryLog();
    private final EventLog log = store.log(InstantSource.system());
    private final Bursts bursts = new Bursts(store);
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @BeforeEach
    void lookOnce() {
        assertThat(waitsAfterASecondOf(0)).isFalse();
    }

    @Test
    void retentionWaitsOnlyWhileTheLogGrowsFast() {
        assertThat(waitsAfterASecondOf(9)).isFalse();
        assertThat(waitsAfterASecondOf(10)).isTrue();
        assertThat(waitsAfterASecondOf(0)).isFalse();
    }

    @Test
    void underALastingLoadItGoesOnUntilItHasCaughtUp() {
        assertThat(waitsAfterASecondOf(10)).isTrue();
        now = now.plusSeconds(20);
        assertThat(waitsAfterASecondOf(10)).isFalse();
        assertThat(waitsAfterASecondOf(10)).isFalse();

        bursts.noteCaughtUp();
        waitsAfterASecondOf(0);
        assertThat(waitsAfterASecondOf(10)).isTrue();
    }

    private boolean waitsAfterASecondOf(int thousands) {
        for (int i = 0; i < thousands; i++) {
            log.append("s", Expected.any(), Collections.nCopies(1_000, NewEvent.of("T", 1)));
        }
        now = now.plusSeconds(1);
        return bursts.isOneUnderWay(now);
    }
}
