package dev.millrace.server.cli.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.wire.StatusJson;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Table;
import dev.millrace.server.cli.base.TerminalText;
import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints views' statuses. */
final class StatusPrinter {
    private StatusPrinter() {}

    static Map<String, List<StatusJson>> asJson(List<ViewStatus> statuses) {
        return Map.of("views", statuses.stream().map(StatusJson::of).toList());
    }

    static void print(List<ViewStatus> statuses, Output out) {
        var table =
                new Table("view", "version", "generation", "documents", "problems", "grid lag", "search lag", "state");
        for (ViewStatus status : statuses) {
            table.row(
                    status.name(),
                    status.version(),
                    status.generation(),
                    TerminalText.number(status.documents()),
                    TerminalText.number(status.problems()),
                    lag(status.lag().grid()),
                    status.searchable() ? lag(status.lag().search()) : "",
                    state(status));
        }
        table.print(out);
        for (ViewStatus status : statuses) {
            if (status.building() != null) {
                out.line(status.name() + ": " + build(status));
            }
            out.errorOf(status.name(), status.error());
        }
    }

    private static String lag(@Nullable Long events) {
        return events == null ? "unknown" : TerminalText.number(events);
    }

    private static String state(ViewStatus status) {
        List<String> words = new ArrayList<>();
        words.add(status.stalled() ? "stalled" : status.loaded() ? "live" : "loading");
        if (status.loaded() && !status.cached()) {
            words.add("not cached");
        }
        List<Part> parts = List.of(Part.GRID, Part.SEARCH, Part.BUILD);
        for (Part part : parts) {
            // A build under way says itself that it is paused.
            if (status.paused().contains(part) && (part != Part.BUILD || status.building() == null)) {
                words.add(nameOf(part) + " paused");
            }
        }
        for (Part part : parts) {
            Optional.ofNullable(status.throttles().get(part))
                    .ifPresent(rate -> words.add(nameOf(part) + " " + TerminalText.atMost(rate)));
        }
        status.pinned().forEach(each -> words.add("version " + each.version() + " pinned"));
        return String.join(", ", words);
    }

    static String build(ViewStatus status) {
        ViewStatus.Build building = requireNonNull(status.building());
        Duration left = building.timeLeft();
        var text = new StringJoiner(", ");
        text.add(nameOf(building.kind()) + " to version " + building.version() + " as generation "
                + building.generation());
        text.add(building.ready() ? "caught up" : (int) (100 * building.progress()) + "% done");
        if (status.paused().contains(Part.BUILD)) {
            text.add("paused");
        } else if (!building.ready() && left != null) {
            text.add(TerminalText.number(Math.round(building.rate())) + " a second");
            text.add(TerminalText.count(left.plusMillis(500).toSeconds(), "second") + " left");
        }
        if (building.problems() > 0) {
            text.add(TerminalText.count(building.problems(), "problem"));
        }
        if (building.held() != null) {
            text.add("held: " + building.held());
        }
        return text.toString();
    }

    private static String nameOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
