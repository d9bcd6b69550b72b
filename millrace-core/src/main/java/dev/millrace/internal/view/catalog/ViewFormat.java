package dev.millrace.internal.view.catalog;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.json.TypeShape;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Part;
import dev.millrace.view.ViewSource;
import dev.millrace.view.ViewStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a view's record is stored. Definitions are named by their versions and generations by their numbers, so that what a
 * later release adds to one stays with it when it goes from being built to live to previous.
 */
final class ViewFormat implements RecordFormat<ViewEntry> {
    private record StoredView(
            String name,
            int lastNumber,
            int lastGrid,
            Map<Integer, StoredDefinition> definitions,
            Map<Integer, StoredGeneration> generations,
            @Nullable Integer highestVersion,
            @Nullable Integer live,
            @Nullable StoredBuild build,
            @Nullable Integer previous,
            List<Integer> pinned,
            Map<String, StoredControl> controls) {}

    private record StoredDefinition(
            String name,
            String streams,
            List<String> types,
            @Nullable List<String> tags,
            @Nullable String keyTag,
            Map<String, StoredField> fields,
            @Nullable StoredSearch search,
            boolean manualSwitch,
            @Nullable String cache,
            @Nullable StoredSource source,
            @Nullable Map<String, String> shape,
            @Nullable List<String> upcasts,
            @Nullable List<Integer> convertsFrom,
            @Nullable Boolean isPartial) {}

    private record StoredField(String type, boolean indexed) {}

    private record StoredSource(Json definition, Json programs) {}

    private record StoredGeneration(
            int version,
            String documents,
            String grid,
            String floor,
            @Nullable String horizon,
            @Nullable String indexIdentity,
            @Nullable Boolean hasIndex,
            @Nullable Integer indexLayout) {}

    private record StoredBuild(int generation, String kind, boolean released) {}

    private record StoredControl(boolean paused, @Nullable Double rate) {}

    @Override
    public Object encode(ViewEntry entry) {
        Map<Integer, StoredDefinition> definitions = new TreeMap<>();
        Map<Integer, StoredGeneration> generations = new TreeMap<>();

        for (Generation each : entry.kept()) {
            definitions.putIfAbsent(each.outline().version(), encode(each.outline()));
            generations.putIfAbsent(
                    each.number(),
                    new StoredGeneration(
                            each.outline().version(),
                            each.documents(),
                            each.grid(),
                            each.floor().toString(),
                            each.horizon().toString(),
                            each.indexIdentity(),
                            each.hasIndex(),
                            each.indexLayout()));
        }
        ViewOutline highest = entry.highest();
        if (highest != null) {
            definitions.putIfAbsent(highest.version(), encode(highest));
        }
        Map<String, StoredControl> controls = new TreeMap<>();
        for (Part part : Part.values()) {
            controls.put(
                    part.name(),
                    new StoredControl(
                            entry.controls().paused().contains(part),
                            entry.controls().throttles().get(part)));
        }
        PendingBuild build = entry.building();
        return new StoredView(
                entry.name(),
                entry.lastNumber(),
                entry.lastGrid(),
                definitions,
                generations,
                map(highest, ViewOutline::version),
                map(entry.live(), Generation::number),
                map(
                        build,
                        it -> new StoredBuild(
                                it.generation().number(), it.kind().name(), it.released())),
                map(entry.previous(), Generation::number),
                entry.pinned().stream().map(Generation::number).toList(),
                controls);
    }

    @Override
    public ViewEntry decode(Json json) {
        return decode(json.as(StoredView.class));
    }

    @Override
    public ViewEntry migrate(Json json) {
        return decode(ViewMigration.fromFormat1(json));
    }

    private static ViewEntry decode(StoredView stored) {
        Function<Integer, ViewOutline> outline =
                version -> decode(version, requireNonNull(stored.definitions.get(version)));
        Function<Integer, Generation> generation = number -> {
            StoredGeneration it = requireNonNull(stored.generations.get(number));
            return new Generation(
                    number,
                    outline.apply(it.version),
                    it.documents,
                    it.grid,
                    Position.parse(it.floor),
                    Position.parse(Objects.requireNonNullElse(it.horizon, it.floor)),
                    it.indexIdentity,
                    Boolean.TRUE.equals(it.hasIndex),
                    Objects.requireNonNullElse(it.indexLayout, 1));
        };
        OperatorSettings controls = OperatorSettings.NONE;
        for (Part part : Part.values()) {
            StoredControl control = requireNonNull(stored.controls.get(part.name()));
            controls = controls.withPause(part, control.paused).withThrottle(part, control.rate);
        }
        return new ViewEntry(
                stored.name,
                stored.lastNumber,
                stored.lastGrid,
                map(stored.highestVersion, outline),
                map(stored.live, generation),
                map(
                        stored.build,
                        it -> new PendingBuild(
                                generation.apply(it.generation), ViewStatus.Kind.valueOf(it.kind), it.released)),
                map(stored.previous, generation),
                stored.pinned.stream().map(generation).toList(),
                controls);
    }

    private static StoredDefinition encode(ViewOutline outline) {
        Map<String, StoredField> fields = new LinkedHashMap<>();
        for (Field field : outline.schema().fields()) {
            fields.put(field.name(), new StoredField(field.type().name(), field.hasIndex()));
        }
        return new StoredDefinition(
                outline.name(),
                outline.filter().streamPrefix(),
                outline.filter().types().stream().sorted().toList(),
                outline.filter().tags().stream().sorted().toList(),
                outline.keyTag(),
                fields,
                map(outline.search(), StoredSearch::of),
                outline.manualSwitch(),
                outline.cache().name(),
                map(outline.source(), it -> new StoredSource(it.definition(), it.programs())),
                map(outline.shape(), TypeShape::properties),
                outline.upcasts().stream().sorted().toList(),
                outline.convertsFrom().stream().sorted().toList(),
                outline.isPartial());
    }

    private static ViewOutline decode(int version, StoredDefinition stored) {
        List<Field> fields = new ArrayList<>();
        stored.fields.forEach(
                (name, field) -> fields.add(new Field(name, Field.Type.valueOf(field.type), field.indexed)));
        Filter filter = new Filter(stored.streams, Set.copyOf(stored.types));
        return new ViewOutline(
                stored.name,
                version,
                stored.tags == null || stored.tags.isEmpty() ? filter : filter.withTags(stored.tags),
                stored.keyTag,
                new Schema(fields),
                map(stored.search, StoredSearch::options),
                stored.manualSwitch,
                stored.cache == null ? Cache.AUTO : Cache.valueOf(stored.cache),
                map(stored.source, it -> new ViewSource(it.definition, it.programs)),
                map(stored.shape, TypeShape::new),
                stored.upcasts == null ? Set.of() : Set.copyOf(stored.upcasts),
                stored.convertsFrom == null ? Set.of() : Set.copyOf(stored.convertsFrom),
                Boolean.TRUE.equals(stored.isPartial));
    }

    private static <A, B> @Nullable B map(@Nullable A value, Function<A, B> change) {
        return value == null ? null : change.apply(value);
    }
}
