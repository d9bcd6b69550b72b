package dev.millrace.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testsupport.MemoryLog;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommitterTest {
    @Test
    void whenNoThreadCanBeStartedTheWaitingAppendsFailAndLaterOnesWork() {
        var noThread = new OutOfMemoryError("unable to create native thread");
        var committer = new Committer(new GroupWriter(new MemoryLog(), InstantSource.system()), task -> {
            throw noThread;
        });
        Request waiting = request();
        Request later = request();

        committer.submit(waiting, false);
        committer.submit(later, true);
        committer.close();

        assertThatThrownBy(() -> waiting.answer().getNow(null)).hasCause(noThread);
        assertThat(later.answer().join().results().get(0).version()).isEqualTo(Version.FIRST);
    }

    private static Request request() {
        return new Request(List.of(Append.of("s", Expected.any(), NewEvent.of("T", 1))), () -> "id");
    }
}
