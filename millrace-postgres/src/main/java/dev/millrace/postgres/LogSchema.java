package dev.millrace.postgres;

import dev.millrace.log.StreamId;
import java.util.Arrays;
import java.util.stream.Collectors;

/**
 * The log's tables and routines, format 1.
 *
 * <p>Every query lies in a function, which fixes the planner's settings. Otherwise a plan that was cached while the
 * table was empty would go on scanning it whole as it grows. And no query could use more than one of the indexes.
 */
final class LogSchema {
    static final int FORMAT = 1;

    /** The SQLSTATE of a call that finds another log than it expects, or a shorter one. */
    static final String MISMATCH = "MR001";

    private static final String PLANNER =
            "SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan";

    /**
     * The one row of log_head is locked and never updated. While any long transaction is open PostgreSQL keeps every
     * old version of a row, and each append would have to walk past them all.
     *
     * <p>The index of ids begins with the stream, so that random ids dirty only the pages of busy streams. It is on an
     * expression, which the planner cannot mistake for the index of versions.
     */
    private static final String TABLES = """
            CREATE TABLE $schema.log_head (id uuid PRIMARY KEY);
            INSERT INTO $schema.log_head VALUES (gen_random_uuid());
            CREATE TABLE $schema.log_events (
              position bigint CONSTRAINT log_by_position PRIMARY KEY,
              version bigint NOT NULL,
              stream text COLLATE "C" NOT NULL,
              id text COLLATE "C" NOT NULL,
              body bytea NOT NULL);
            ALTER TABLE $schema.log_events ALTER body SET STORAGE EXTERNAL;
            CREATE UNIQUE INDEX log_by_version ON $schema.log_events (stream, version);
            CREATE UNIQUE INDEX log_by_id ON $schema.log_events ((stream || chr(10) || id));
            """;

    private static final String LAST_POSITION =
            "coalesce((SELECT e.position FROM $schema.log_events e ORDER BY e.position DESC LIMIT 1), 0)";

    private static final String LAST_VERSION = """
            coalesce((SELECT e.version FROM $schema.log_events e WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1), -1)""";
    private static final String LAST_VERSIONS = "ARRAY(SELECT $lastVersion FROM unnest(streams) of_stream)";

    private static final String NAMESAKES = """
            unnest(keys) k, LATERAL (SELECT e.position, e.version, e.body FROM $schema.log_events e
              WHERE e.stream || chr(10) || e.id = k LIMIT 1) n""";

    private static final String READING = """
            CREATE FUNCTION $schema.log_position(log_id uuid, seen bigint) RETURNS bigint
            LANGUAGE plpgsql STABLE $planner AS $$
            DECLARE head bigint;
            BEGIN
              SELECT $lastPosition INTO head FROM $schema.log_head h WHERE h.id = log_id;
              IF NOT FOUND OR head < seen THEN RAISE SQLSTATE '$mismatch'; END IF;
              RETURN head;
            END $$;

            CREATE FUNCTION $schema.log_inspect(log_id uuid, seen bigint, streams text[], keys text[])
            RETURNS TABLE (place bigint, version bigint, body bytea, lasts bigint[])
            LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log_position(log_id, seen);
              RETURN QUERY SELECT NULL::bigint, NULL::bigint, NULL::bytea, $lastVersions;
              RETURN QUERY SELECT n.position, n.version, n.body, NULL::bigint[] FROM $namesakes;
            END $$;
            """;

    /** Taking the length of a large body does not fetch it, so what lies past max_bytes is never read. */
    private static final String SCAN = """
            CREATE FUNCTION $schema.$name(
              log_id uuid, seen bigint, of_stream text, first bigint, max_events int, max_bytes int)
            RETURNS TABLE (place bigint, version bigint, body bytea)
            LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log_position(log_id, seen);
              RETURN QUERY SELECT p.position, p.version, p.body FROM (
                SELECT e.position, e.version, e.body,
                  sum(octet_length(e.body)) OVER (ORDER BY $order ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
                FROM $schema.log_events e WHERE $where ORDER BY $order LIMIT max_events) p
              WHERE p.bytes < greatest(max_bytes, 1);
            END $$;
            """;

    /**
     * The lock lasts until the commit is visible, so positions become visible in order. The procedure commits by
     * itself: even in autocommit the server would first wait for one more message, which a frozen client never sends.
     */
    private static final String APPENDING = """
            CREATE FUNCTION $schema.log_insert(log_id uuid, seen bigint, writer text,
              streams text[], lowest bigint[], highest bigint[], keys text[],
              event_guards int[], event_steps int[], event_streams text[], event_ids text[], event_bodies bytea[])
            RETURNS bigint[] LANGUAGE plpgsql $planner SET lock_timeout = '5s' AS $$
            DECLARE head bigint; lasts bigint[]; is_same boolean;
            BEGIN
              PERFORM FROM $schema.log_head h WHERE h.id = log_id FOR UPDATE;
              is_same := FOUND;
              SELECT $lastPosition, $lastVersions INTO head, lasts;
              IF NOT is_same OR head < seen THEN RAISE SQLSTATE '$mismatch'; END IF;
              FOR i IN 1 .. cardinality(lasts) LOOP
                IF lasts[i] NOT BETWEEN lowest[i] AND highest[i] THEN RETURN NULL; END IF;
              END LOOP;
              IF cardinality(keys) > 0 THEN
                PERFORM FROM $namesakes LIMIT 1;
                IF FOUND THEN RETURN NULL; END IF;
              END IF;
              INSERT INTO $schema.log_events (position, version, stream, id, body)
              SELECT head + generate_series(1, cardinality(event_ids)), lasts[unnest(event_guards)] + unnest(event_steps),
                unnest(event_streams), unnest(event_ids), unnest(event_bodies);
              PERFORM pg_notify('$channel', writer);
              RETURN lasts || head;
            END $$;

            CREATE PROCEDURE $schema.log_append(log_id uuid, seen bigint, writer text,
              streams text[], lowest bigint[], highest bigint[], keys text[],
              event_guards int[], event_steps int[], event_streams text[], event_ids text[], event_bodies bytea[],
              INOUT lasts_and_head bigint[])
            LANGUAGE plpgsql AS $$
            BEGIN
              $durably
              lasts_and_head := $schema.log_insert(log_id, seen, writer, streams, lowest, highest, keys,
                event_guards, event_steps, event_streams, event_ids, event_bodies);
              COMMIT;
            END $$;
            """;

    /** A lone writer's commit holds one event, which without arrays and in one statement costs the server far less. */
    private static final String APPENDING_ONE = """
            CREATE PROCEDURE $schema.log_append_one(log_id uuid, seen bigint, writer text,
                of_stream text, lowest bigint, highest bigint, event_id text, event_body bytea,
                INOUT last_version bigint, INOUT head bigint)
            LANGUAGE plpgsql AS $$
            DECLARE unused text; is_same boolean;
            BEGIN
              $durably
              unused := set_config('enable_seqscan', 'off', true) || set_config('enable_bitmapscan', 'off', true)
                || set_config('jit', 'off', true) || set_config('lock_timeout', '5s', true);
              PERFORM FROM $schema.log_head h WHERE h.id = log_id FOR UPDATE;
              is_same := FOUND;
              INSERT INTO $schema.log_events AS e (position, version, stream, id, body)
              SELECT n.position + 1, n.version + 1, of_stream, event_id, event_body
              FROM (SELECT $lastPosition AS position, $lastVersion AS version OFFSET 0) n
              WHERE is_same AND n.position >= seen AND n.version BETWEEN lowest AND highest
                AND NOT EXISTS (SELECT FROM $schema.log_events k WHERE k.stream || chr(10) || k.id = of_stream || chr(10) || event_id)
              RETURNING e.version - 1, e.position - 1 INTO last_version, head;
              IF FOUND THEN
                unused := pg_notify('$channel', writer);
              ELSE
                PERFORM $schema.log_position(log_id, seen);
              END IF;
              COMMIT;
            END $$;
            """;

    /** Whatever the session's own settings are, an append sees the last commit and is synced. */
    private static final String DURABLY = """
            IF current_setting('transaction_isolation') <> 'read committed' THEN
              COMMIT;
              SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            END IF;
            IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;""";

    /** The four ways to read. */
    enum Scan {
        LOG_FORWARD("e.position >= first", "e.position"),
        LOG_BACKWARD("e.position <= first", "e.position DESC"),
        LOG_STREAM_FORWARD("e.stream = of_stream AND e.version >= first", "e.version"),
        LOG_STREAM_BACKWARD("e.stream = of_stream AND e.version <= first", "e.version DESC");

        private final String where;
        private final String order;

        Scan(String where, String order) {
            this.where = where;
            this.order = order;
        }

        String query() {
            return "SELECT * FROM $schema." + name() + "(?, ?, ?, ?, ?, ?)";
        }
    }

    private LogSchema() {}

    static String script(String channel) {
        String scans = Arrays.stream(Scan.values())
                .map(scan -> SCAN.replace("$name(", scan.name() + "(")
                        .replace("$where", scan.where)
                        .replace("$order", scan.order))
                .collect(Collectors.joining());
        return (TABLES + READING + scans + APPENDING + APPENDING_ONE)
                .replace("$durably", DURABLY)
                .replace("$planner", PLANNER)
                .replace("$lastPosition", LAST_POSITION)
                .replace("$lastVersions", LAST_VERSIONS)
                .replace("$lastVersion", LAST_VERSION)
                .replace("$namesakes", NAMESAKES)
                .replace("$mismatch", MISMATCH)
                .replace("$channel", channel);
    }

    /** Returns an event's key in the index of ids. Neither part can hold a line feed. */
    static String key(StreamId stream, String eventId) {
        return stream.value() + '\n' + eventId;
    }
}
