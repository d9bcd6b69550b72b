package dev.millrace.internal.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.slf4j.event.EventRecordingLogger;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.SubstituteLogger;

class OutagesTest {
    private final Queue<SubstituteLoggingEvent> logged = new ArrayDeque<>();
    private final Outages outages =
            new Outages(new EventRecordingLogger(new SubstituteLogger("test", null, true), logged));

    @Test
    void aServiceThatManyTasksWaitForIsReportedOnceWhenItGoesAndOnceWhenItIsBack() {
        outages.failed(
                1, "Folding", new MillraceException(Code.UNAVAILABLE, Service.LOG, "log: connection reset", null));
        outages.failed(
                2, "Indexing", new MillraceException(Code.UNAVAILABLE, Service.LOG, "log: connection refused", null));
        outages.failed(
                1, "Folding", new MillraceException(Code.UNAVAILABLE, Service.LOG, "log: connection refused", null));
        outages.recovered(1);
        assertThat(logged).extracting(event -> event.getArguments().get(0)).containsExactly("log: connection reset");

        outages.recovered(2);

        assertThat(logged)
                .extracting(
                        event -> event.getLevel() + " " + event.getArguments().get(0))
                .containsExactly("WARN log: connection reset", "INFO log");
    }

    @Test
    void aTasksOwnFailureIsReportedUnderItsName() {
        outages.failed(1, "Folding", new IllegalStateException("broken"));
        outages.failed(2, "Indexing", new IllegalStateException("broken"));

        assertThat(logged)
                .extracting(event -> event.getArguments().get(0).toString().split(":", -1)[0])
                .containsExactly("Folding", "Indexing");
    }

    @Test
    void aTaskThatFailsInAnotherWayHasNotRecovered() {
        outages.failed(1, "Folding", new OutOfMemoryError());
        outages.failed(
                1, "Folding", new MillraceException(Code.UNAVAILABLE, Service.GRID, "the grid has stopped", null));

        assertThat(logged).extracting(event -> event.getLevel().name()).containsExactly("WARN", "WARN");
    }
}
