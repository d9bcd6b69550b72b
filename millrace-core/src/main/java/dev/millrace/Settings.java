package dev.millrace;

import com.fasterxml.jackson.databind.Module;
import dev.millrace.backend.Opener;
import dev.millrace.cluster.Cluster;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.document.DocumentStore;
import dev.millrace.erasure.Retention;
import dev.millrace.internal.command.Decider;
import dev.millrace.log.Events;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.spi.source.Source;
import dev.millrace.view.View;
import dev.millrace.view.ViewSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Millrace.Builder} has been told. A null store is the embedded one. Never changed once a builder holds it. */
final class Settings implements Cloneable {
    String name = "millrace";
    String site = "main";
    Path data = Path.of("millrace-data");

    @Nullable
    Opener<LogStore> log;

    @Nullable
    Opener<DocumentStore> documents;

    /** Whether the documents were set at all, if only to the embedded store. */
    boolean documentsAreChosen;

    @Nullable
    Opener<SearchStore> search;

    Cluster.Builder cluster = Cluster.builder().alone();
    List<View<?>> views = List.of();
    List<CollectionDefinition<?>> collections = List.of();

    List<Retention> retention = List.of();
    Duration purgeEvery = Duration.ofHours(24);
    List<Source> sources = List.of();
    Events events = Events.of();
    long memory = MemorySetting.bytesOf("50%", Runtime.getRuntime().maxMemory());
    List<Module> modules = List.of();

    ViewSource.@Nullable Compiler compiler;

    MeterRegistry meters = new CompositeMeterRegistry();
    InstantSource clock = InstantSource.system();
    int decideAttempts = Decider.DEFAULT_ATTEMPTS;
    Duration queryTimeout = Duration.ofSeconds(30);

    void chooseDocuments(@Nullable Opener<DocumentStore> chosen) {
        documents = chosen;
        documentsAreChosen = true;
    }

    Settings copy() {
        try {
            return (Settings) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
