package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.source.Following.assertCopies;
import static dev.millrace.acceptance.source.Following.documents;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.Millrace;
import dev.millrace.postgres.Include;
import dev.millrace.postgres.PostgresSource;
import dev.millrace.testsupport.PostgresServer;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever the transactions, the documents equal PostgreSQL's own join. */
class JoinedRowsTest {
    @AutoClose
    private static final PostgresServer SERVER = PostgresServer.logical();

    @AutoClose
    private final Database database = Database.on(SERVER);

    @TempDir
    Path data;

    private static final String SMALL_SHOP = """
            CREATE TABLE artist (artist_id int PRIMARY KEY, name text);
            CREATE TABLE album (album_id int PRIMARY KEY, title text, artist_id int NOT NULL CONSTRAINT album_artist_id_fkey REFERENCES artist);
            CREATE TABLE genre (genre_id int PRIMARY KEY, name text);
            CREATE TABLE track (track_id int PRIMARY KEY, name text, album_id int CONSTRAINT track_album_id_fkey REFERENCES album,
              media_type_id int, genre_id int REFERENCES genre, milliseconds int, bytes int, unit_price numeric(10, 2));
            CREATE TABLE playlist (playlist_id int PRIMARY KEY, name text);
            CREATE TABLE playlist_track (playlist_id int REFERENCES playlist,
              track_id int CONSTRAINT playlist_track_track_id_fkey REFERENCES track, PRIMARY KEY (playlist_id, track_id));
            CREATE TABLE invoice_line (invoice_line_id int PRIMARY KEY, track_id int CONSTRAINT invoice_line_track_id_fkey REFERENCES track, quantity int);
            INSERT INTO artist SELECT i, 'artist ' || i FROM generate_series(1, 5) i;
            INSERT INTO album SELECT i, 'album ' || i, 1 + i % 5 FROM generate_series(1, 12) i;
            INSERT INTO genre SELECT i, 'genre ' || i FROM generate_series(1, 3) i;
            INSERT INTO track SELECT i, 'track ' || i, 1 + i % 12, 1, 1 + i % 3, i, i, 0.99 FROM generate_series(1, 150) i;
            INSERT INTO playlist SELECT i, 'list ' || i FROM generate_series(1, 4) i;
            INSERT INTO playlist_track SELECT 1 + i % 4, i FROM generate_series(1, 100) i;
            INSERT INTO invoice_line SELECT i, 1 + i % 40, 1 FROM generate_series(1, 90) i""";

    private static final String CASCADES = """
            ALTER TABLE track DROP CONSTRAINT track_album_id_fkey, ADD FOREIGN KEY (album_id) REFERENCES album ON UPDATE CASCADE ON DELETE SET NULL;
            ALTER TABLE album DROP CONSTRAINT album_artist_id_fkey, ADD FOREIGN KEY (artist_id) REFERENCES artist ON UPDATE CASCADE ON DELETE CASCADE;
            ALTER TABLE playlist_track DROP CONSTRAINT playlist_track_track_id_fkey, ADD FOREIGN KEY (track_id) REFERENCES track ON UPDATE CASCADE ON DELETE CASCADE;
            ALTER TABLE invoice_line DROP CONSTRAINT invoice_line_track_id_fkey, ADD FOREIGN KEY (track_id) REFERENCES track ON UPDATE CASCADE ON DELETE CASCADE;
            ALTER TABLE invoice_line REPLICA IDENTITY FULL;
            ALTER TABLE track ADD notes text; ALTER TABLE track ALTER notes SET STORAGE EXTERNAL""";

    private static final String JOIN = """
            SELECT t.track_id, to_jsonb(t) - 'bytes' || jsonb_build_object(
              'album', CASE WHEN a.album_id IS NOT NULL THEN to_jsonb(a) - 'title' || jsonb_build_object('artist', to_jsonb(r)) END,
              'genre', to_jsonb(g),
              'playlist', (SELECT coalesce(jsonb_agg(p ORDER BY playlist_id), '[]') FROM playlist p JOIN playlist_track j USING (playlist_id) WHERE j.track_id = t.track_id),
              'invoice_line', (SELECT coalesce(jsonb_agg(l ORDER BY invoice_line_id), '[]') FROM invoice_line l WHERE l.track_id = t.track_id))
            FROM track t LEFT JOIN album a USING (album_id) LEFT JOIN artist r USING (artist_id) LEFT JOIN genre g USING (genre_id)
            WHERE unit_price > 0""";

    /** In each, {@code <table>} stands for a random row's key, and {@code #} for a new number. */
    private static final List<String> CHANGES = List.of(
            "UPDATE artist SET name = 'artist #' WHERE artist_id = <artist>",
            "UPDATE artist SET artist_id = # WHERE artist_id = <artist>",
            "UPDATE album SET artist_id = <artist>, title = '#' WHERE album_id = <album>",
            "UPDATE album SET album_id = # WHERE album_id = <album>",
            "INSERT INTO album VALUES (#, '#', <artist>); DELETE FROM album WHERE album_id = <album>",
            "UPDATE genre SET name = '#' WHERE genre_id = <genre>",
            "UPDATE playlist SET name = '#' WHERE playlist_id = <playlist>",
            "UPDATE track SET album_id = <album>, genre_id = <genre> WHERE track_id = <track>",
            "UPDATE track SET track_id = # WHERE track_id = <track>",
            "UPDATE track SET unit_price = CASE WHEN unit_price > 0 THEN 0 ELSE 1.50 END WHERE track_id = <track>",
            "UPDATE track SET notes = repeat('#', 2000) WHERE track_id = <track>",
            "UPDATE track SET name = 'it''s \"#\" \\ ü' WHERE notes IS NOT NULL",
            "INSERT INTO track (track_id, name, album_id, media_type_id, milliseconds, unit_price) VALUES (#, '#', <album>, 1, 1, 2); DELETE FROM track WHERE track_id = <track>",
            "INSERT INTO playlist_track VALUES (<playlist>, <track>) ON CONFLICT DO NOTHING",
            "DELETE FROM playlist_track WHERE track_id = <track>",
            "UPDATE invoice_line SET track_id = <track> WHERE invoice_line_id = <invoice_line>",
            "DELETE FROM invoice_line WHERE invoice_line_id = <invoice_line>",
            "BEGIN; UPDATE artist SET name = 'never'; DELETE FROM track WHERE track_id = <track>; ROLLBACK");

    private static final List<String> UPHEAVALS = List.of(
            "ALTER TABLE artist ADD born int DEFAULT 1970",
            "TRUNCATE playlist_track",
            "ALTER TABLE artist DROP born",
            "ALTER TABLE track ALTER milliseconds TYPE int USING milliseconds + 1");

    @Test
    void inASmallShop() {
        database.sql(SMALL_SHOP);
        survives(Project.size(400, 4_000));
    }

    @Test
    void inChinook() throws IOException {
        database.sql(Files.readString(Project.sharedData("chinook.sql"))
                .replaceAll("(?m)^(\\\\c|DROP DATABASE|CREATE DATABASE).*", ""));
        survives(Project.size(100, 4_000));
    }

    @Test
    void withPartitionsCompositeKeysQuotedNamesAndTheCommonTypes() {
        database.sql("""
                CREATE SCHEMA "My Shop"; CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE DOMAIN small AS int CHECK (VALUE < 10);
                CREATE TABLE "My Shop"."Order.Items" ("Region" text, "order" int, flag boolean, at timestamptz, day date, took interval,
                  price numeric, ratio float8, id uuid, raw bytea, doc jsonb, loose json, tags text[], mood mood, n small, host inet, code char(4),
                  twice int GENERATED ALWAYS AS ("order" * 2) STORED, PRIMARY KEY ("order", "Region")) PARTITION BY LIST ("Region");
                CREATE TABLE north PARTITION OF "My Shop"."Order.Items" FOR VALUES IN ('n');
                CREATE TABLE rest PARTITION OF "My Shop"."Order.Items" DEFAULT;
                CREATE TABLE "Note" (line int, "order" int, region text, PRIMARY KEY ("order", region, line),
                  FOREIGN KEY ("order", region) REFERENCES "My Shop"."Order.Items" ON UPDATE CASCADE ON DELETE CASCADE);
                INSERT INTO "My Shop"."Order.Items" VALUES ('n', 7, true, '2024-03-01 12:00+01', '2024-03-01', '90 minutes', 12345678901234567890.10, 0.1,
                  gen_random_uuid(), '\\xdeadbeef', '{"a": [1, {"b": null}]}', '{ "x" : 1 }', '{a,"b c"}', 'ok', 3, '10.0.0.1', 'ab');
                INSERT INTO "My Shop"."Order.Items" ("Region", "order") VALUES ('a "b", \\ {c}', 8);
                INSERT INTO "Note" VALUES (2, 7, 'n'), (1, 7, 'n')""");
        String join = """
                SELECT '[' || "order" || ',' || to_json("Region") || ']', to_jsonb(t) || jsonb_build_object('Note',
                  (SELECT coalesce(jsonb_agg(c ORDER BY line), '[]') FROM "Note" c WHERE (c."order", region) = (t."order", "Region")))
                FROM "My Shop"."Order.Items" t""";
        try (Millrace millrace = following(
                        data,
                        database.source("items")
                                .table("My Shop.\"Order.Items\"")
                                .include("Note"))
                .start()) {
            assertThat(documents(millrace, "items")).containsKey("[7,\"n\"]").isEqualTo(database.documents(join));
            for (String change : List.of(
                    "UPDATE rest SET flag = false",
                    "DELETE FROM \"Note\" WHERE line = 1",
                    "UPDATE \"My Shop\".\"Order.Items\" SET \"Region\" = 's' WHERE \"order\" = 7",
                    "ALTER TYPE mood RENAME VALUE 'ok' TO 'fine'",
                    "CREATE TABLE west PARTITION OF \"My Shop\".\"Order.Items\" FOR VALUES IN ('w'); INSERT INTO west (\"Region\", \"order\") VALUES ('w', 9)",
                    "UPDATE west SET n = 1",
                    "ALTER TABLE \"My Shop\".\"Order.Items\" DETACH PARTITION west",
                    "TRUNCATE rest CASCADE")) {
                database.sql(change);
                assertThat(documents(millrace, "items")).as(change).isEqualTo(database.documents(join));
            }
        }
    }

    @Test
    void whereTablesAreJoinedTwiceOrToThemselves() {
        database.sql("""
                CREATE TABLE person (id char(3) PRIMARY KEY, boss char(3) CONSTRAINT by_boss REFERENCES person, mentor char(3) CONSTRAINT by_mentor REFERENCES person, since timestamp);
                ALTER TABLE person REPLICA IDENTITY FULL;
                INSERT INTO person VALUES ('a', NULL, NULL, '2024-07-01 12:00'), ('b', 'a', NULL, NULL), ('c', 'b', 'a', NULL)""");
        assertThatThrownBy(following(data, database.source("person").include("person"))::start)
                .hasMessageContainingAll("several ways", "by_boss, by_mentor");

        PostgresSource source = database.source("person")
                .zone("Europe/Berlin")
                .include(
                        Include.table("person").via("by_mentor").as("guide"),
                        Include.table("person").via("by_boss").as("team").children());
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "person").get("c").at("/guide/since").asText())
                    .isEqualTo("2024-07-01T10:00:00+00:00");
            database.sql("UPDATE person SET boss = 'a' WHERE id = 'c'");
            Map<String, JsonNode> people = documents(millrace, "person");
            assertThat(people).containsOnlyKeys("a", "b", "c");
            assertThat(people.get("a").get("team")).hasSize(2);
            assertThat(people.get("b").get("team")).isEmpty();
        }
    }

    @Test
    void afterThePrimaryKeyChangesItsType() {
        database.sql(
                "CREATE TABLE item (id text PRIMARY KEY, number int NOT NULL); INSERT INTO item VALUES ('a', 1), ('b', 2), ('3', 3)");
        try (Millrace millrace = following(data, database.source("item")).start()) {
            assertCopies(millrace, database, "item");
            database.sql("ALTER TABLE item ALTER id TYPE int USING number");
            assertCopies(millrace, database, "item");
        }
    }

    private void survives(int transactions) {
        long seed = new Random().nextLong();
        var random = new Random(seed);
        database.sql(CASCADES).sql("SELECT setseed(" + random.nextDouble() + ")");
        PostgresSource source = database.source("tracks")
                .table("track")
                .include("album.artist", "genre", "playlist", "invoice_line")
                .omit("bytes", "album.title")
                .where("unit_price > 0 AND name <> '?'");
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "tracks")).isNotEmpty().isEqualTo(database.documents(JOIN));
            int stretch = transactions / UPHEAVALS.size();
            for (int i = 0; i < transactions; i++) {
                database.sql(CHANGES.get(random.nextInt(CHANGES.size()))
                        .replace("#", Integer.toString(100_000 + i))
                        .replaceAll("<(\\w+)>", "(SELECT $1_id FROM $1 ORDER BY random() LIMIT 1)"));
                if ((i + 1) % stretch == 0) {
                    // Before the scan, which would hide what the feed has missed.
                    assertThat(documents(millrace, "tracks"))
                            .as("seed %d", seed)
                            .isEqualTo(database.documents(JOIN));
                    database.sql(UPHEAVALS.get(i / stretch));
                    assertThat(documents(millrace, "tracks"))
                            .as("seed %d", seed)
                            .isEqualTo(database.documents(JOIN));
                }
            }
            assertThat(millrace.sources().get(0).rows())
                    .isEqualTo(database.documents(JOIN).size());
            assertThat(millrace.control("tracks").verify().found()).isZero();
        }
    }
}
