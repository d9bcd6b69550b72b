package dev.millrace.foundationdb;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.assertj.core.api.Assertions.assertThat;

import com.apple.foundationdb.Database;
import com.apple.foundationdb.directory.DirectoryLayer;
import com.apple.foundationdb.subspace.Subspace;
import com.apple.foundationdb.tuple.Tuple;
import dev.millrace.backend.Deployment;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.internal.log.EventLog;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Batch;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testkit.contract.LogContract;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoundationDbLogTest extends LogContract {
    private static Database database;

    private final Deployment deployment = Deployments.fresh(Path.of("unused"));

    @BeforeAll
    static void connect() {
        database = FoundationDbLogBackend.connect(Servers.FOUNDATIONDB.address());
    }

    @AfterAll
    static void disconnect() {
        Optional.ofNullable(database).ifPresent(Database::close);
    }

    @Override
    protected LogStore open() {
        return new FoundationDbLogBackend().at(Servers.FOUNDATIONDB.address()).open(deployment);
    }

    @AfterEach
    void removeDirectory() {
        DirectoryLayer.getDefault()
                .removeIfExists(database, List.of(deployment.name()))
                .join();
    }

    @Test
    void anApplicationsOwnDatabaseAndDirectoryAreUsedAndLeftOpen() {
        try (EventLog own =
                logOn(FoundationDb.log(database, directory("nested")).open(deployment))) {
            own.append("s", Expected.none(), NewEvent.of("T", 1));
        }

        assertThat(logOn(FoundationDb.log(database, directory("nested")).open(deployment))
                        .last("s"))
                .isPresent();
        assertThat(logOn(FoundationDb.log(database).open(deployment)).last("s")).isEmpty();
    }

    @Test
    void aLogThatWasRemovedIsNotWrittenInto() {
        log().append("s", Expected.any(), NewEvent.of("T", 1));
        Subspace former = directory();
        removeDirectory();

        assertFails(Code.LOG_MISMATCH, () -> log().append("s", Expected.any(), NewEvent.of("T", 2)));
        assertFails(Code.LOG_MISMATCH, () -> log().head());
        boolean isEmpty = database.read(
                reading -> reading.getRange(former.range()).asList().join().isEmpty());
        assertThat(isEmpty).isTrue();
    }

    @Test
    void aNewerFormatIsRefused() {
        byte[] key = new FdbKeys(directory()).format();
        database.run(transaction -> {
            transaction.set(key, Tuple.from(3).pack());
            return null;
        });

        assertFails(Code.NEWER_FORMAT, this::open);
    }

    @Test
    void aLogCopiedFromAClusterWithLaterVersionsIsRefused() {
        log().head();
        byte[] commit = FdbKeys.key(new FdbKeys(directory()).commits(), new Position(1L << 62, 0));
        database.run(transaction -> {
            transaction.set(commit, new byte[0]);
            return null;
        });

        assertFails(Code.LOG_MISMATCH, this::open).contains("advanceversion " + (1L << 62));
    }

    @Test
    void aRetryAfterACommitThatWentThroughStoresNothing() {
        log().head();
        var guard = new Batch.Guard(new StreamId("s"), Batch.NO_VERSION, Long.MAX_VALUE);
        var entry = new Batch.Entry(0, 1, "generated", true, "T", Set.of(), new byte[1]);
        var write = new BatchWrite(new FdbKeys(directory()), new Batch(List.of(guard), List.of(entry), List.of()));

        assertThat(database.run(write::tryIn)).isPresent();
        assertThat(database.run(write::tryIn)).isEmpty();
        assertThat(store().countAfter(Position.START)).isOne();
    }

    @Test
    void aClusterThatDoesNotAnswerIsUnavailable(@TempDir Path folder) throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Path file =
                    Files.writeString(folder.resolve("fdb.cluster"), "test:test@127.0.0.1:" + silent.getLocalPort());

            assertOutage(
                            Code.UNAVAILABLE,
                            Service.LOG,
                            () -> new FoundationDbLogBackend()
                                    .at("foundationdb:" + file)
                                    .open(deployment))
                    .startsWith("log: FoundationDB does not answer");
        }
    }

    private Subspace directory(String... below) {
        List<String> path =
                Stream.concat(Stream.of(deployment.name()), Stream.of(below)).toList();
        return DirectoryLayer.getDefault().createOrOpen(database, path).join();
    }
}
