package dev.millrace.internal.wire;

import static dev.millrace.internal.wire.WireJson.duration;
import static dev.millrace.internal.wire.WireJson.seconds;

import dev.millrace.view.Part;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The JSON form of a view's status. */
public record StatusJson(
        String name,
        int version,
        int generation,
        long documents,
        long problems,
        LagJson<Long> lag,
        LagJson<Double> lagSeconds,
        Map<String, Boolean> paused,
        ThrottlesJson throttles,
        @Nullable BuildJson building,
        ViewStatus.@Nullable Previous previous,
        List<ViewStatus.Previous> pinned,
        List<FieldJson> fields,
        boolean searchable,
        boolean loaded,
        boolean cached,
        boolean stalled,
        @Nullable String error) {

    public record LagJson<T>(@Nullable T grid, @Nullable T search) {}

    public record ThrottlesJson(
            @Nullable Double grid,
            @Nullable Double search,
            @Nullable Double build) {}

    public record BuildJson(
            int generation,
            int version,
            ViewStatus.Kind kind,
            double progress,
            long problems,
            boolean ready,
            boolean paused,
            double rate,
            @Nullable Double secondsLeft,
            @Nullable String held) {}

    public static StatusJson of(ViewStatus status) {
        ViewStatus.Lag lag = status.lag();
        Set<Part> paused = status.paused();
        Map<Part, Double> rates = status.throttles();
        ViewStatus.Build build = status.building();
        return new StatusJson(
                status.name(),
                status.version(),
                status.generation(),
                status.documents(),
                status.problems(),
                new LagJson<>(lag.grid(), lag.search()),
                new LagJson<>(seconds(lag.gridAge()), seconds(lag.searchAge())),
                pauses(paused, build != null),
                new ThrottlesJson(rates.get(Part.GRID), rates.get(Part.SEARCH), rates.get(Part.BUILD)),
                build == null ? null : building(build, paused.contains(Part.BUILD)),
                status.previous(),
                status.pinned(),
                FieldJson.of(status.fields()),
                status.searchable(),
                status.loaded(),
                status.cached(),
                status.stalled(),
                status.error());
    }

    public ViewStatus toStatus() {
        Set<Part> pausedParts = EnumSet.noneOf(Part.class);
        Map<Part, Double> rates = new EnumMap<>(Part.class);
        for (Part part : Part.values()) {
            if (paused.getOrDefault(
                    part.name().toLowerCase(Locale.ROOT), part == Part.BUILD && building != null && building.paused)) {
                pausedParts.add(part);
            }
            Double rate = switch (part) {
                case GRID -> throttles.grid;
                case SEARCH -> throttles.search;
                case BUILD -> throttles.build;
            };
            if (rate != null) {
                rates.put(part, rate);
            }
        }
        return new ViewStatus(
                name,
                version,
                generation,
                documents,
                problems,
                new ViewStatus.Lag(lag.grid, lag.search, duration(lagSeconds.grid), duration(lagSeconds.search)),
                pausedParts,
                rates,
                building == null
                        ? null
                        : new ViewStatus.Build(
                                building.generation,
                                building.version,
                                building.kind,
                                building.progress,
                                building.problems,
                                building.ready,
                                building.rate,
                                duration(building.secondsLeft),
                                building.held),
                previous,
                pinned,
                fields.stream().map(FieldJson::toField).toList(),
                searchable,
                loaded,
                cached,
                stalled,
                error);
    }

    private static BuildJson building(ViewStatus.Build build, boolean paused) {
        Duration left = build.timeLeft();
        return new BuildJson(
                build.generation(),
                build.version(),
                build.kind(),
                build.progress(),
                build.problems(),
                build.ready(),
                paused,
                build.rate(),
                seconds(left),
                build.held());
    }

    /** A running build reports its own pause, so {@code build} is listed only for a pause that awaits the next one. */
    private static Map<String, Boolean> pauses(Set<Part> paused, boolean isBuilding) {
        Map<String, Boolean> pauses = new LinkedHashMap<>();
        pauses.put("grid", paused.contains(Part.GRID));
        pauses.put("search", paused.contains(Part.SEARCH));
        if (paused.contains(Part.BUILD) && !isBuilding) {
            pauses.put("build", true);
        }
        return pauses;
    }
}
