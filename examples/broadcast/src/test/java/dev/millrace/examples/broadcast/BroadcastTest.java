package dev.millrace.examples.broadcast;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BroadcastTest {
    @Test
    void eachMessageIsHandledByExactlyOneInstance() throws InterruptedException {
        List<List<String>> handled = Broadcast.run(25_561);

        assertThat(handled).allSatisfy(share -> assertThat(share).hasSizeGreaterThan(100));
        assertThat(handled.stream().flatMap(List::stream)).hasSize(1_000).doesNotHaveDuplicates();
    }
}
