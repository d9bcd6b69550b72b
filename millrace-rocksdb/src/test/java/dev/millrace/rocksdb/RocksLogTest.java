package dev.millrace.rocksdb;

import static dev.millrace.testsupport.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.backend.Backend;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.log.EventLog;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Range;
import dev.millrace.spi.log.LogStore;
import dev.millrace.testkit.contract.LogContract;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksLogTest extends LogContract {
    @TempDir
    Path data;

    @Override
    protected LogStore open() {
        return new RocksLogBackend().at(Backend.EMBEDDED).open(Deployments.fresh(data));
    }

    @Override
    protected boolean isShared() {
        return false;
    }

    @Test
    void aDirectoryInUseIsRefusedByName() {
        log().head();

        assertFails(Code.DATA_IN_USE, this::open).contains(data.toString());
    }

    @Test
    void aLogOfFormatOneIsReadAndContinued() {
        HexFormat hex = HexFormat.of();
        byte[] position = hex.parseHex("0000000000000001");
        byte[] event = hex.parseHex("0000000000000000" + "00000000006955b90000000000" + "000173000161000154" + "31");
        try (RocksDirectory rocks = RocksDirectory.open(data.resolve("log"), Service.LOG, 1, "events")) {
            rocks.write(open -> {
                open.db().put(open.family("events"), position, event);
                open.db().put(hex.parseHex("73010000000000000000"), position);
                open.db().put(hex.parseHex("730261"), position);
                open.db().put(hex.parseHex("006964"), "first".getBytes(UTF_8));
                return null;
            });
        }

        log().append(
                        "s",
                        Expected.any(),
                        NewEvent.of("T", 1).withId("a"),
                        NewEvent.of("T", 2).withId("b"));

        assertThat(log().read("s", Range.forward()).events())
                .extracting(Event::id)
                .containsExactly("a", "b");
        assertThat(store().id()).isEqualTo("first");
    }

    @Test
    void aNewerFormatIsRefusedThoughItHasOtherFamilies() {
        RocksDirectory.open(data.resolve("log"), Service.LOG, 3, "novel").close();

        assertFails(Code.NEWER_FORMAT, this::open).contains("format 3");
        assertFails(Code.NEWER_FORMAT, this::open);
    }

    @Test
    void closingUnderReadersFailsThemInsteadOfCrashing() {
        EventLog log = log();
        log.append("s", Expected.any(), NewEvent.of("T", 1));
        var reads = new AtomicInteger();
        var reader = CompletableFuture.runAsync(() -> assertFails(Code.CLOSED, () -> {
            while (!log.readAll(Filter.ALL, Range.forward()).events().isEmpty()) {
                reads.incrementAndGet();
            }
        }));
        await().until(() -> reads.get() > 0);

        log.close();

        reader.join();
    }

    @Test
    void everyValidValueOfJsonTestSuiteComesBackMeaningTheSame() throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.list(Project.sharedData("jsontestsuite"))) {
            files = all.filter(file -> file.getFileName().toString().startsWith("y_"))
                    .toList();
        }
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            byte[] text = Files.readAllBytes(file);
            log().append("s", Expected.any(), NewEvent.of("T", Json.parse(text)));

            assertThat(JsonCodec.tree(log().last("s").orElseThrow().data()))
                    .as(file.toString())
                    .isEqualTo(JsonCodec.readTree(text));
        }
    }
}
