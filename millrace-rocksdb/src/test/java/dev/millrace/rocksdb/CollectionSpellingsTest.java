package dev.millrace.rocksdb;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.document.NewEntry;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.json.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Format 1 kept a collection under its name as it was spelt. */
class CollectionSpellingsTest {
    private RocksDirectory rocks;

    @BeforeEach
    void storeAsFormatOne(@TempDir Path directory) {
        rocks = RocksDirectory.open(directory, Service.DOCUMENTS, 1);
        store("Others", "x");
        store("Things", "a");
        store("Things2", "x");
    }

    @AfterEach
    void close() {
        rocks.close();
    }

    @Test
    void entriesUnderAMixedCaseNameAreFoundByAnySpelling() {
        assertThat(new RocksCollection(rocks, "things").get("a")).isPresent();
        assertThat(new RocksCollection(rocks, "spelt-Things").get("a")).isEmpty();
    }

    @Test
    void twoSpellingsAreRefusedUntilOneIsEmptied() {
        store("things", "b");
        assertFails(Code.INVALID_CONFIGURATION, () -> new RocksCollection(rocks, "things"))
                .contains("Things and things", "spelt-");

        var one = new RocksCollection(rocks, "spelt-things");
        assertThat(one.get("b")).isPresent();
        one.delete("b");

        assertThat(new RocksCollection(rocks, "things").get("a")).isPresent();
    }

    private void store(String name, String key) {
        var entry = new NewEntry(key, Json.EMPTY_OBJECT, Instant.EPOCH, null, UUID.randomUUID());
        rocks.write(open -> {
            open.db()
                    .put(KeyPrefix.entries(name).key(key), EntryHeader.of(entry).before(entry.document()));
            return true;
        });
    }
}
