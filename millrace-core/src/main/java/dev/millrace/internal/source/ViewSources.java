package dev.millrace.internal.source;

import dev.millrace.failure.MillraceException;
import dev.millrace.log.Filter;
import dev.millrace.view.Verification;
import java.time.Duration;
import java.util.Optional;

/** What views need of the sources. A view has a source if all the streams that its filter takes are that source's. */
public interface ViewSources {
    /** For an engine that has no sources. */
    ViewSources NONE = new ViewSources() {
        @Override
        public void catchUp(Filter view, Duration patience) {}

        @Override
        public Optional<String> nameOf(Filter view) {
            return Optional.empty();
        }

        @Override
        public Optional<Verification> verify(Filter view, boolean repairs) {
            return Optional.empty();
        }
    };

    /**
     * Waits until the log has all that the view's source has now, if it has one.
     *
     * @throws MillraceException {@code not_caught_up}
     */
    void catchUp(Filter view, Duration patience);

    /** Compares the log with the view's source, if it has one whose rows can be read. */
    Optional<Verification> verify(Filter view, boolean repairs);

    /** Returns the name of the view's source, if it has one, even one that has been dropped. */
    Optional<String> nameOf(Filter view);
}
