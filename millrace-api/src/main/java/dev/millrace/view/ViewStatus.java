package dev.millrace.view;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.millrace.internal.json.Values;
import dev.millrace.query.Field;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a view is doing, across the whole cluster. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
public final class ViewStatus {
    private final String name;
    private final int version;
    private final int generation;
    private final long documents;
    private final long problems;
    private final Lag lag;
    private final Set<Part> paused;
    private final Map<Part, Double> throttles;
    private final @Nullable Build building;
    private final @Nullable Previous previous;
    private final List<Previous> pinned;
    private final List<Field> fields;
    private final boolean searchable;
    private final boolean loaded;
    private final boolean cached;
    private final boolean stalled;
    private final @Nullable String error;

    public ViewStatus(
            @JsonProperty("name") String name,
            @JsonProperty("version") int version,
            @JsonProperty("generation") int generation,
            @JsonProperty("documents") long documents,
            @JsonProperty("problems") long problems,
            @JsonProperty("lag") Lag lag,
            @JsonProperty("paused") Set<Part> paused,
            @JsonProperty("throttles") Map<Part, Double> throttles,
            @JsonProperty("building") @Nullable Build building,
            @JsonProperty("previous") @Nullable Previous previous,
            @JsonProperty("pinned") List<Previous> pinned,
            @JsonProperty("fields") List<Field> fields,
            @JsonProperty("searchable") boolean searchable,
            @JsonProperty("loaded") boolean loaded,
            @JsonProperty("cached") boolean cached,
            @JsonProperty("stalled") boolean stalled,
            @JsonProperty("error") @Nullable String error) {
        this.name = name;
        this.version = version;
        this.generation = generation;
        this.documents = documents;
        this.problems = problems;
        this.lag = lag;
        this.paused = paused;
        this.throttles = throttles;
        this.building = building;
        this.previous = previous;
        this.pinned = pinned;
        this.fields = fields;
        this.searchable = searchable;
        this.loaded = loaded;
        this.cached = cached;
        this.stalled = stalled;
        this.error = error;
    }

    public String name() {
        return name;
    }

    /** Of the live generation's definition. */
    public int version() {
        return version;
    }

    public int generation() {
        return generation;
    }

    public long documents() {
        return documents;
    }

    public long problems() {
        return problems;
    }

    public Lag lag() {
        return lag;
    }

    public Set<Part> paused() {
        return paused;
    }

    /** The rate per second of each part that has a limit. */
    public Map<Part, Double> throttles() {
        return throttles;
    }

    public @Nullable Build building() {
        return building;
    }

    /** The generation that a rollback returns to. */
    public @Nullable Previous previous() {
        return previous;
    }

    /** The generations that follow the log beside the live one, for members whose documents are of another type. */
    public List<Previous> pinned() {
        return pinned;
    }

    public List<Field> fields() {
        return fields;
    }

    public boolean searchable() {
        return searchable;
    }

    /** False while the grid is being loaded, or the documents are first counted. Reads are answered meanwhile, more slowly. */
    public boolean loaded() {
        return loaded;
    }

    /** Whether the grid holds all the documents. If not, they are read from the document store and the search index. */
    public boolean cached() {
        return cached;
    }

    /** Whether no member holds the live generation's definition, so that it does not follow the log. */
    public boolean stalled() {
        return stalled;
    }

    /** What this member's work on the view is waiting for, such as a server that is down. */
    public @Nullable String error() {
        return error;
    }

    /**
     * How far the copies are behind the log. Each is null while it cannot be known, as when the log is down.
     *
     * @param grid in events
     * @param search in events; 0 for a view without search
     * @param gridAge how long ago the oldest event that the grid lacks was recorded
     */
    public record Lag(
            @Nullable Long grid,
            @Nullable Long search,
            @Nullable Duration gridAge,
            @Nullable Duration searchAge) {}

    /** Why a generation is being built. */
    public enum Kind {
        REBUILD,
        REINDEX,
        ROLLBACK
    }

    /** A generation on its way to going live. */
    @JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
    public static final class Build {
        private final int generation;
        private final int version;
        private final Kind kind;
        private final double progress;
        private final long problems;
        private final boolean ready;
        private final double rate;
        private final @Nullable Duration timeLeft;
        private final @Nullable String held;

        public Build(
                @JsonProperty("generation") int generation,
                @JsonProperty("version") int version,
                @JsonProperty("kind") Kind kind,
                @JsonProperty("progress") double progress,
                @JsonProperty("problems") long problems,
                @JsonProperty("ready") boolean ready,
                @JsonProperty("rate") double rate,
                @JsonProperty("timeLeft") @Nullable Duration timeLeft,
                @JsonProperty("held") @Nullable String held) {
            this.generation = generation;
            this.version = version;
            this.kind = kind;
            this.progress = progress;
            this.problems = problems;
            this.ready = ready;
            this.rate = rate;
            this.timeLeft = timeLeft;
            this.held = held;
        }

        public int generation() {
            return generation;
        }

        public int version() {
            return version;
        }

        public Kind kind() {
            return kind;
        }

        /** From 0 to 1. */
        public double progress() {
            return progress;
        }

        public long problems() {
            return problems;
        }

        /** Whether it has caught up. */
        public boolean ready() {
            return ready;
        }

        /** Events per second, or documents per second in a reindex. */
        public double rate() {
            return rate;
        }

        /** Null until there is a rate to tell by. */
        public @Nullable Duration timeLeft() {
            return timeLeft;
        }

        /** Why it does not go live by itself, if so. */
        public @Nullable String held() {
            return held;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return Values.equal(this, other);
        }

        @Override
        public int hashCode() {
            return Values.hash(this);
        }

        @Override
        public String toString() {
            return Values.describe(this);
        }
    }

    /** A generation that is kept, but is not live. */
    public record Previous(int generation, int version) {}

    @Override
    public boolean equals(@Nullable Object other) {
        return Values.equal(this, other);
    }

    @Override
    public int hashCode() {
        return Values.hash(this);
    }

    @Override
    public String toString() {
        return Values.describe(this);
    }
}
