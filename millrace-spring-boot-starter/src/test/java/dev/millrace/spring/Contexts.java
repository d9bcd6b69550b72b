package dev.millrace.spring;

import dev.millrace.Millrace;
import dev.millrace.log.Expected;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** What the tests of the starter share. */
final class Contexts {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    record Noted(String text) {}

    private Contexts() {}

    static ApplicationContextRunner in(Path data, String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(MillraceAutoConfiguration.class))
                .withPropertyValues("millrace.data=" + data)
                .withPropertyValues(properties);
    }

    static Optional<Noted> writeAndRead(Millrace millrace, View<Noted> view, String text) {
        millrace.log().append("note", Expected.any(), new Noted(text));
        return millrace.view(view).after(After.HEAD.waitingUpTo(PATIENCE)).get("note");
    }
}
