package dev.millrace.view;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.limit.Names;
import dev.millrace.log.Filter;
import dev.millrace.query.Schema;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All of a view's definition that is not code. The catalog keeps it, so a member can read a generation that it cannot
 * fold.
 *
 * @param search null for a view without search
 * @param source null for a view written in Java
 */
public record Outline(
        String name,
        int version,
        Filter filter,
        Schema schema,
        @Nullable SearchOptions search,
        boolean manualSwitch,
        @Nullable ViewSource source) {
    public Outline {
        Names.checkName("view", name);
        if (version < 1) {
            throw new MillraceException(
                    Code.INVALID_CONFIGURATION, "view " + name + " has version " + version + "; count from 1");
        }
    }

    static Outline of(String name) {
        return new Outline(name, 1, Filter.ALL, Schema.EMPTY, null, false, null);
    }

    /** Returns whether the other defines the same view, whatever the order of its fields or the layout of its source. */
    public boolean definesSameAs(Outline other) {
        boolean samePrograms = source == null ? other.source == null : foldsSameAs(other);
        return samePrograms
                && filter.equals(other.filter)
                && Set.copyOf(schema.fields()).equals(Set.copyOf(other.schema.fields()))
                && Json.of(search).sameValue(Json.of(other.search))
                && manualSwitch == other.manualSwitch;
    }

    /** Returns whether the other is known to make the same documents. Of Java code that is never known. */
    public boolean foldsSameAs(Outline other) {
        return source != null
                && other.source != null
                && source.programs().sameValue(other.source.programs())
                && filter.equals(other.filter);
    }

    Outline withVersion(int version) {
        return new Outline(name, version, filter, schema, search, manualSwitch, source);
    }

    Outline withFilter(Filter filter) {
        return new Outline(name, version, filter, schema, search, manualSwitch, source);
    }

    Outline withSchema(Schema schema) {
        return new Outline(name, version, filter, schema, search, manualSwitch, source);
    }

    Outline withSearch(SearchOptions search) {
        return new Outline(name, version, filter, schema, search, manualSwitch, source);
    }

    Outline withManualSwitch() {
        return new Outline(name, version, filter, schema, search, true, source);
    }

    Outline withSource(ViewSource source) {
        return new Outline(name, version, filter, schema, search, manualSwitch, source);
    }
}
