package dev.millrace.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionsTest {
    @ParameterizedTest
    @CsvSource({
        "'', 0, 0",
        "hello, 613153351, 71",
        "foo, -156908512, 32",
        "😀, -1095487750, 250",
        "The quick brown fox jumps over the lazy dog, 776992547, 35"
    })
    void theHashIsMurmur3AndNegativeHashesHavePartitionsToo(String id, int hash, int partition) {
        assertThat(Partitions.hash(id)).isEqualTo(hash);
        assertThat(Partitions.of(id)).isEqualTo(partition);
    }

    @Test
    void setsCombineAndSurviveTheirBinaryForm() {
        PartitionSet some = PartitionSet.of(255, 0, 64);

        assertThat(PartitionSet.fromBytes(some.toBytes())).containsExactly(0, 64, 255);
        assertThat(some.filter(partition -> partition > 0)).containsExactly(64, 255);
        assertThat(PartitionSet.ALL.minus(some).size()).isEqualTo(253);
        assertThat(PartitionSet.ALL.minus(some).plus(some)).isEqualTo(PartitionSet.ALL);
    }
}
