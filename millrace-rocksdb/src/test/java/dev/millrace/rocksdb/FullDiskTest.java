package dev.millrace.rocksdb;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Range;
import dev.millrace.log.Version;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
    @TempDir
    Path disk;

    private final List<String> acknowledged = new ArrayList<>();
    private boolean isMounted;

    @BeforeEach
    void mountASmallDisk() throws InterruptedException {
        isMounted = succeeds("mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk.toString());
        assumeTrue(isMounted, "this user cannot mount a tmpfs");
    }

    @AfterEach
    void unmount() throws InterruptedException {
        assertThat(!isMounted || succeeds("umount", disk.toString())).isTrue();
    }

    @Test
    void aFullDiskFailsAppendsUntilThereIsRoomAndLosesNothing() throws IOException {
        Path ballast = Files.write(disk.resolve("ballast"), new byte[20 << 20]);
        try (EventLog log = open()) {
            assertOutage(
                            Code.STORAGE_FULL,
                            Service.LOG,
                            () -> IntStream.range(0, 1_000).forEach(n -> append(log)))
                    .contains(disk.toString(), "make room");
            assertFails(Code.STORAGE_FULL, () -> append(log));
            assertThat(acknowledged).isNotEmpty().isEqualTo(ids(log));

            Files.delete(ballast);

            append(log);
            assertThat(ids(log)).isEqualTo(acknowledged);
        }
        try (EventLog log = open()) {
            assertThat(ids(log)).isEqualTo(acknowledged);
        }
    }

    private EventLog open() {
        return new EventLog(RocksLog.open(disk.resolve("log")), InstantSource.system(), new SimpleMeterRegistry());
    }

    private void append(Log log) {
        var bytes = new byte[50_000];
        new Random(acknowledged.size()).nextBytes(bytes);
        String id = "e" + acknowledged.size();
        log.append("s", Expected.any(), NewEvent.of("T", Payload.binary(bytes)).withId(id));
        acknowledged.add(id);
    }

    private static List<String> ids(Log log) {
        return log.read("s", Range.<Version>forward().limit(1_000)).events().stream()
                .map(Event::id)
                .toList();
    }

    private static boolean succeeds(String... command) throws InterruptedException {
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException noSuchCommand) {
            return false;
        }
    }
}
