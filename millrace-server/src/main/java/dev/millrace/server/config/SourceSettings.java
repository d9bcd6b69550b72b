package dev.millrace.server.config;

import dev.millrace.internal.limit.Names;
import dev.millrace.kafka.Kafka;
import dev.millrace.kafka.KafkaSource;
import dev.millrace.mongodb.MongoDb;
import dev.millrace.mongodb.MongoSource;
import dev.millrace.postgres.Include;
import dev.millrace.postgres.Postgres;
import dev.millrace.postgres.PostgresSource;
import dev.millrace.source.Keep;
import dev.millrace.spi.source.Source;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one of the {@code sources}. */
final class SourceSettings {
    private SourceSettings() {}

    /** @param environment may hold {@code PGPASSWORD}, for an address without a password */
    static Source read(String name, Setting definition, Map<String, String> environment) {
        definition.blame(() -> Names.checkName("source", name));
        Setting from = new Section(definition, definition.members()).require("from");
        return switch (from.filledText().replaceFirst("(?s):.*", "")) {
            case "postgresql", "postgres" ->
                table(
                        name,
                        from,
                        definition.section("from", "table", "include", "omit", "where", "zone", "keep"),
                        environment.get("PGPASSWORD"));
            case "mongodb", "mongodb+srv" ->
                collection(name, from, definition.section("from", "collection", "omit", "keep"));
            case "kafka" -> topic(name, from, definition.section("from", "topic", "properties", "keep"));
            default -> throw from.refuse("expected an address that begins with postgresql://, mongodb:// or kafka://");
        };
    }

    private static Source table(String name, Setting from, Section section, @Nullable String password) {
        PostgresSource source = from.apply(address -> Postgres.source(name, address));
        source = password == null ? source : source.password(password);
        source = section.with("table", source, (before, table) -> table.apply(before::table));
        for (Setting item : section.items("include")) {
            source = source.include(include(item));
        }
        for (Setting column : section.items("omit")) {
            source = column.apply(source::omit);
        }
        source = section.with("where", source, (before, where) -> where.apply(before::where));
        source = section.with("zone", source, (before, zone) -> zone.apply(before::zone));
        return section.with("keep", source, (before, keep) -> before.keep(keep(keep)));
    }

    private static Source collection(String name, Setting from, Section section) {
        MongoSource source = from.apply(address -> MongoDb.source(name, address));
        source = section.with("collection", source, (before, collection) -> collection.apply(before::collection));
        for (Setting path : section.items("omit")) {
            source = path.apply(source::omit);
        }
        return section.with("keep", source, (before, keep) -> before.keep(keep(keep)));
    }

    private static Source topic(String name, Setting from, Section section) {
        KafkaSource source = from.apply(address -> Kafka.source(name, address));
        source = section.with("topic", source, (before, topic) -> topic.apply(before::topic));
        for (Map.Entry<String, Setting> property : section.find("properties")
                .map(Setting::members)
                .orElse(Map.of())
                .entrySet()) {
            KafkaSource before = source;
            String value = property.getValue().text();
            source = property.getValue().blame(() -> before.property(property.getKey(), value));
        }
        return section.with("keep", source, (before, keep) -> before.keep(keep(keep)));
    }

    private static Include include(Setting item) {
        if (!item.isMapping()) {
            return item.apply(Include::path);
        }
        Section section = item.section("table", "via", "as", "children", "include");
        Include include = section.require("table").apply(Include::table);
        include = section.with("via", include, (before, via) -> via.apply(before::via));
        include = section.with("as", include, (before, as) -> as.apply(before::as));
        include = section.with("children", include, (before, children) -> children.bool() ? before.children() : before);
        for (Setting below : section.items("include")) {
            include = include.include(include(below));
        }
        return include;
    }

    private static Keep keep(Setting keep) {
        return keep.choice(List.of("last", "all")).equals("last") ? Keep.LAST : Keep.ALL;
    }
}
