package dev.millrace.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.log.append.AppendRequest;
import dev.millrace.internal.log.append.Committer;
import dev.millrace.internal.log.append.GroupWriter;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Version;
import dev.millrace.testsupport.MemoryLog;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommitterTest {
    @Test
    void whenNoThreadCanBeStartedTheWaitingAppendsFailAndLaterOnesWork() {
        var noThread = new OutOfMemoryError("unable to create native thread");
        var store = new MemoryLog();
        var committer = new Committer(
                new GroupWriter(store, new RedactedLog(store), InstantSource.system(), slow -> {}), task -> {
                    throw noThread;
                });
        AppendRequest waiting = request();
        AppendRequest later = request();

        committer.submit(waiting, false);
        committer.submit(later, true);
        committer.close();

        assertThatThrownBy(() -> waiting.answer().getNow(null)).hasCause(noThread);
        assertThat(later.answer().join().results().get(0).version()).isEqualTo(Version.FIRST);
    }

    private static AppendRequest request() {
        return new AppendRequest(List.of(Append.of("s", Expected.any(), NewEvent.of("T", 1))), () -> "id");
    }
}
