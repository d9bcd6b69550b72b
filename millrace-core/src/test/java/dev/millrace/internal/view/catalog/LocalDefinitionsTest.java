package dev.millrace.internal.view.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.cluster.Assignment;
import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.json.Json;
import dev.millrace.task.Registration;
import dev.millrace.view.View;
import dev.millrace.view.ViewSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LocalDefinitionsTest {
    private final List<String> left = new ArrayList<>();

    /** A member compiles the catalog's views as it starts, while the application declares the same ones. */
    @Test
    void aCompiledViewThatIsDeclaredTooStaysInTheGroupWhereItsFollowersStart() {
        View<Json> view = View.of("orders", Json.class).latest().compiledFrom(new ViewSource(Json.NULL, Json.NULL));
        try (var definitions = new LocalDefinitions(new Places(), (name, definition) -> view)) {
            Group first =
                    definitions.find(BoundView.of(view).outline()).orElseThrow().group();

            definitions.add(BoundView.of(view));

            assertThat(definitions
                            .find(BoundView.of(view).outline())
                            .orElseThrow()
                            .group())
                    .isSameAs(first);
            assertThat(left).isEmpty();
        }
    }

    private final class Places implements Groups {
        @Override
        public Assignment assignment(String group) {
            throw new AssertionError("no work is shared out here");
        }

        @Override
        public Group join(String group) {
            return new Group() {
                @Override
                public Assignment assignment() {
                    return Places.this.assignment(group);
                }

                @Override
                public Registration onChange(Consumer<Assignment> listener) {
                    return () -> {};
                }

                @Override
                public void close() {
                    left.add(group);
                }
            };
        }
    }
}
