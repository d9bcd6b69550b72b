package dev.millrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.NewEvent;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** A process that uses the log alone. Its writers append until its input ends, and it prints what was acknowledged. */
final class LogWriterProcess {
    static final int WRITERS = 8;

    private static volatile boolean isOver;

    private LogWriterProcess() {}

    /** Takes the deployment's name and this process's. */
    public static void main(String[] arguments) throws IOException {
        Deployment deployment = Deployments.named(arguments[0], "main", Path.of("unused"));
        LogStore store = new PostgresLogBackend().at(Servers.POSTGRES.address()).open(deployment);
        try (var log = new EventLog(store, InstantSource.system(), new SimpleMeterRegistry())) {
            List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                    .mapToObj(n -> CompletableFuture.runAsync(
                            () -> write(log, "s" + n, arguments[1] + n + "-"), task -> new Thread(task).start()))
                    .toList();
            System.in.readAllBytes();
            isOver = true;
            writers.forEach(CompletableFuture::join);
        }
    }

    private static void write(Log log, String stream, String idPrefix) {
        boolean isInDoubt = false;
        for (int n = 0; !isOver || isInDoubt; ) {
            try {
                log.append(stream, Expected.any(), NewEvent.of("T", n).withId(idPrefix + n));
                System.out.println(idPrefix + n++);
                isInDoubt = false;
            } catch (MillraceException e) {
                assertThat(e.code()).isEqualTo(Code.UNAVAILABLE);
                isInDoubt = true;
            }
        }
    }
}
