package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StartLineTest {
    @Test
    void itNamesTheStoresAndTheWholePathOfTheDirectory() {
        var settings = new Settings();
        settings.log = deployment -> {
            throw new AssertionError("describing a store must not open it");
        };

        assertThat(StartLine.of(settings))
                .startsWith("Millrace ")
                .endsWith("has started as millrace at site main; log: the application's own, documents: embedded,"
                        + " search: embedded, data directory: "
                        + Path.of("millrace-data").toAbsolutePath());
    }
}
