package dev.millrace.spi.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.log.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GapsTest {
    @Test
    void countsAndStepsAgreeWithAPlainListOfPositions() {
        var random = new Random(1);
        Gaps gaps = Gaps.NONE;
        List<Long> positions = new ArrayList<>();
        long head = 0;
        for (int step = 0; step < 200; step++) {
            if (random.nextInt(4) == 0) {
                gaps = gaps.plusOneAfter(head, random.nextInt(1_000_000));
            } else {
                assertThat(gaps.before(gaps.after(head))).isEqualTo(head);
                head = gaps.after(head);
                positions.add(head);
            }
            for (long probe : positions.stream()
                    .flatMap(at -> Stream.of(at - 1, at, at + 1))
                    .toList()) {
                assertThat(gaps.countAfter(probe, head))
                        .isEqualTo(positions.stream().filter(at -> at > probe).count());
                assertThat(gaps.hasEventAt(new Position(probe, 0), head)).isEqualTo(positions.contains(probe));
            }
        }
    }

    @Test
    void aLaterGapEndsAboveWhatWasGivenOutAfterAnEarlierOne() {
        long millis = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
        long lost = Gaps.NONE.plusOneAfter(5, millis).after(5) + 1_000_000;

        assertThat(Gaps.NONE.plusOneAfter(3, millis + 1).after(3)).isGreaterThan(lost);
    }
}
