package dev.millrace.server.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.jq.BrokenProgramException;
import dev.millrace.jq.Jq;
import dev.millrace.json.Json;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import dev.millrace.view.ViewSource;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes views of their definitions, which come from a file, a request or the catalog. A bad
 * definition is refused with {@code invalid_configuration}.
 */
public final class ViewDefinitions implements ViewSource.Compiler {
    private static final String LATEST = "latest";
    private static final String KEY_BY_TAG = "keyByTag";

    /** Compiles a definition given as JSON, in which no variable is expanded. */
    @Override
    public View<Json> compile(String name, Json definition) {
        return read(name, Setting.of("views." + name, definition));
    }

    /**
     * Returns the definitions of a file's views by name, in its order, checked and with their variables expanded. The
     * file's other settings are not read, so their variables need not be set.
     */
    public static Map<String, Json> load(Path file, Map<String, String> environment) {
        Map<String, Json> definitions = new LinkedHashMap<>();
        for (View<Json> view : readAll(YamlFile.read(file, environment))) {
            definitions.put(
                    view.name(),
                    requireNonNull(ViewDefinition.of(view).source()).definition());
        }
        return definitions;
    }

    static List<View<Json>> readAll(Section root) {
        return root.named("views", (name, definition) -> {
            View<Json> view = read(name, definition);
            // Only a file is refused, since a definition in the catalog must always compile.
            ViewOutline outline = BoundView.of(view).outline();
            Map.of("streams", outline.filter().streamPrefix(), KEY_BY_TAG, Objects.toString(outline.keyTag(), ""))
                    .forEach((setting, prefix) -> {
                        if (prefix.endsWith("*")) {
                            throw requireNonNull(definition.members().get(setting))
                                    .refuse("it is a prefix, in which * is no wildcard; remove the *");
                        }
                    });
            return view;
        });
    }

    private static View<Json> read(String name, Setting definition) {
        return read(name, definition, Jq.DIALECT);
    }

    /** @param dialect the version of jq that this release runs */
    static View<Json> read(String name, Setting definition, int dialect) {
        Section section = definition.section(
                "version",
                "source",
                "map",
                "streams",
                "types",
                "tags",
                "key",
                KEY_BY_TAG,
                "fold",
                "newest",
                "dialect",
                "fields",
                "indexes",
                "search",
                "cache",
                "history",
                "switch");
        View<Json> view = definition
                .blame(() -> View.of(name, Json.class))
                .version(section.find("version")
                        .map(version -> version.integer(1, Integer.MAX_VALUE))
                        .orElse(1))
                .streams(section.find("streams").map(Setting::text).orElse(""));
        for (Setting type : section.items("types")) {
            view = view.types(type.<String>apply(text -> Names.checkId("type", text)));
        }
        for (Setting tag : section.items("tags")) {
            view = tag.apply(view::tagged);
        }
        view = Fields.declare(
                section,
                section.find("source").isPresent() ? withSource(view, section) : withPrograms(view, section),
                View::field);
        view = section.with("search", view, SearchSetting::declare);
        if (section.find("switch")
                .map(mode -> mode.choice(List.of("auto", "manual")))
                .orElse("auto")
                .equals("manual")) {
            view = view.manualSwitch();
        }
        view = section.with(
                "history",
                view,
                (before, history) ->
                        history.choice(List.of("whole", "partial")).equals("whole") ? before : before.partialHistory());
        view = section.with(
                "cache", view, (before, cache) -> before.cache(CacheSetting.read(cache, "auto, all or none")));
        ObjectNode programs = JsonNodeFactory.instance.objectNode().put("key", Jq.BY_STREAM);
        section.find("source")
                .ifPresent(source -> programs.put("source", source.text()).remove("key"));
        Stream.of("key", "fold", "newest", "map")
                .forEach(part -> section.find(part).ifPresent(program -> programs.put(part, source(program))));
        section.find(KEY_BY_TAG)
                .ifPresent(prefix -> programs.put(KEY_BY_TAG, prefix.text()).remove("key"));
        recordDialect(section, programs, dialect);
        return view.compiledFrom(new ViewSource(describe(BoundView.of(view).outline(), programs), Json.of(programs)));
    }

    /** A definition without a dialect has the first, so those that were stored before there was another stay equal. */
    private static void recordDialect(Section section, ObjectNode programs, int dialect) {
        section.find("dialect").ifPresent(asked -> {
            if (asked.integer(1, Integer.MAX_VALUE) != dialect) {
                throw asked.refuse(
                        "this release runs dialect " + dialect
                                + " of jq; use a release with the view's dialect, or remove this setting and raise the version");
            }
        });
        boolean runsJq = programs.has("newest")
                || programs.has("map")
                || !programs.path("fold").asText(LATEST).equals(LATEST)
                || !programs.path("key").asText(Jq.BY_STREAM).equals(Jq.BY_STREAM);
        if (dialect > 1 && runsJq) {
            programs.put("dialect", dialect);
        }
    }

    private static View<Json> withSource(View<Json> view, Section section) {
        for (String other : List.of("streams", "types", "tags", "key", KEY_BY_TAG, "fold", "newest")) {
            section.find(other).ifPresent(setting -> {
                throw setting.refuse(
                        "the view has a source, which gives it its events and keys; leave this out, and shape the document with map");
            });
        }
        return section.with(
                "map",
                section.require("source").apply(view::source),
                (before, map) -> before.map(Json.class, compile(map, Jq::map)));
    }

    private static View<Json> withPrograms(View<Json> view, Section section) {
        section.find("map").ifPresent(map -> {
            throw map.refuse("it is for the rows of a source; add source, or write a fold");
        });
        Setting fold = section.find("fold")
                .orElseThrow(() -> section.owner().refuse("fold is missing; give a jq program, or latest"));
        if (source(fold).matches("(?i)late\\w*") && !source(fold).equals(LATEST)) {
            throw fold.refuse("unknown value; did you mean " + LATEST + "?");
        }
        View<Json> folded = source(fold).equals(LATEST) ? view.latest() : view.fold(compile(fold, Jq::fold));
        return section.with(
                "newest", withKeys(folded, section), (before, rank) -> before.newest(compile(rank, Jq::rank)));
    }

    private static View<Json> withKeys(View<Json> view, Section section) {
        Optional<Setting> byTag = section.find(KEY_BY_TAG);
        if (byTag.isEmpty()) {
            return section.with(
                    "key",
                    view,
                    (before, key) -> source(key).equals(Jq.BY_STREAM) ? before : before.keys(compile(key, Jq::keys)));
        }
        if (section.find("key").isPresent()) {
            throw byTag.get().refuse("key is given too; keep one of the two");
        }
        String prefix = byTag.get().text();
        return byTag.get().blame(() -> view.keyByTag(prefix));
    }

    /** Drops the white space around a program, so that its style of YAML is no change of definition. */
    private static String source(Setting program) {
        return program.program().strip();
    }

    private static <T> T compile(Setting program, Function<String, T> compiler) {
        try {
            return compiler.apply(program.program());
        } catch (BrokenProgramException e) {
            throw program.refuseLine(e.line(), e.getMessage());
        }
    }

    /** Writes a definition with its defaults filled in, from which {@link #compile} makes the same view. */
    private static Json describe(ViewOutline outline, ObjectNode programs) {
        ObjectNode definition = JsonNodeFactory.instance
                .objectNode()
                .put("version", outline.version())
                .put("streams", outline.filter().streamPrefix());
        outline.filter().types().stream().sorted().forEach(definition.putArray("types")::add);
        if (!outline.filter().tags().isEmpty()) {
            outline.filter().tags().stream().sorted().forEach(definition.putArray("tags")::add);
        }
        if (programs.has("source")) {
            definition.remove(List.of("streams", "types"));
        }
        definition.setAll(programs);
        ObjectNode fields = definition.putObject("fields");
        ArrayNode indexes = definition.putArray("indexes");
        for (Field field : outline.schema().fields()) {
            fields.put(field.name(), Fields.nameOf(field.type()));
            if (field.hasIndex()) {
                indexes.add(field.name());
            }
        }
        definition.putPOJO("search", outline.search() == null ? false : outline.search());
        if (outline.isPartial()) {
            definition.put("history", "partial");
        }
        if (outline.cache() != Cache.AUTO) {
            definition.put("cache", outline.cache().name().toLowerCase(Locale.ROOT));
        }
        return Json.of(definition.put("switch", outline.manualSwitch() ? "manual" : "auto"));
    }
}
