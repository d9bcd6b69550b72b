package dev.millrace.acceptance.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Version;
import dev.millrace.testkit.MillraceExtension;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.extension.RegisterExtension;

/** It lies here because the embedded back ends are themselves tested with the testkit. */
class MillraceExtensionTest {
    @Nested
    class InAnInstanceField {
        private static final List<Millrace> EARLIER = new ArrayList<>();

        @RegisterExtension
        final MillraceExtension extension = MillraceExtension.of(Millrace.builder());

        @BeforeEach
        void append(Millrace millrace) {
            appendOne(millrace);
        }

        @RepeatedTest(2)
        void eachTestHasItsOwnInstanceWhichIsThenClosed(Millrace millrace) {
            assertThat(appendOne(millrace)).isEqualTo(new Version(1));
            assertThat(EARLIER)
                    .allSatisfy(closed -> assertThat(closed.health().ready()).isFalse());
            EARLIER.add(millrace);
        }
    }

    @Nested
    class InAStaticField {
        @RegisterExtension
        static final MillraceExtension EXTENSION = MillraceExtension.of(Millrace.builder());

        @RepeatedTest(2)
        void allTestsShareOneInstance(Millrace millrace, RepetitionInfo repetition) {
            assertThat(appendOne(millrace)).isEqualTo(new Version(repetition.getCurrentRepetition() - 1));
        }
    }

    private static Version appendOne(Millrace millrace) {
        return millrace.log()
                .append("stream", Expected.any(), NewEvent.of("Ticked", null))
                .version();
    }
}
