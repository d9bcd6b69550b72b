package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.MillraceException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemorySettingTest {

    private static final long HEAP = 8L << 30;

    @ParameterizedTest
    @CsvSource({
        "50%, 4294967296",
        "12.5 %, 1073741824",
        "0%, 0",
        "2GiB, 2147483648",
        "2g, 2147483648",
        "1.5 GB, 1610612736",
        "512Mi, 536870912",
        "64kb, 65536"
    })
    void aShareOrASizeIsRead(String text, long bytes) {
        assertThat(MemorySetting.bytesOf(text, HEAP)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "50, with its unit",
        "0.5, with its unit",
        "half, such as 50%",
        "-1GiB, such as 50%",
        "101%, more than the heap",
        "9GiB, -Xmx"
    })
    void whatIsAmbiguousOrTooMuchIsRefused(String text, String cure) {
        assertThatThrownBy(() -> MemorySetting.bytesOf(text, HEAP))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining(cure);
    }

    @ParameterizedTest
    @CsvSource({"50%, 512, 256", "50%, 256, 96", "50%, 128, 16", "90%, 8192, 5056"})
    void otherWorkKeepsItsPartOfTheHeap(String text, long heapMebibytes, long gridMebibytes) {
        assertThat(MemorySetting.bytesOf(text, heapMebibytes << 20)).isEqualTo(gridMebibytes << 20);
    }
}
