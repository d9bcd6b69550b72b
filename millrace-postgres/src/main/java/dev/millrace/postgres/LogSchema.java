package dev.millrace.postgres;

import dev.millrace.log.StreamId;
import dev.millrace.spi.log.Gaps;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The log's tables and routines, format 2. The routines' names carry that number, so a migration stops the processes
 * that still run on the format before.
 *
 * <p>Every query is in a function, which fixes the planner's settings. Otherwise a plan that was cached while the
 * table was empty would go on scanning it whole as it grows. And no query could use more than one of the indexes.
 */
final class LogSchema {

    /** The SQLSTATE of a call that finds another log or token than it expects, or a log without the last event that it saw. */
    static final String MISMATCH = "MR001";

    private static final String PLANNER =
            "SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan";

    /**
     * The one row of log_head is locked by each append, and updated only by a gap or a notice. While any long transaction is open PostgreSQL keeps every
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

    /**
     * The row of log_head says which run of the server, and which transaction, wrote it. If either has changed, the
     * server has been restarted or replaced by its standby, or the row comes from a dump. The log may then have lost
     * events, so the next append leaves a gap. A log that is created in this same transaction needs none.
     */
    private static final String TO_FORMAT_2 = """
            ALTER TABLE $schema.log_head
              ADD started timestamptz, ADD written xid, ADD skipped_to bigint NOT NULL DEFAULT 0, ADD token uuid;
            UPDATE $schema.log_head SET $stampHead WHERE xmin = pg_current_xact_id()::xid;
            CREATE TABLE $schema.log_gaps (last bigint PRIMARY KEY, next bigint NOT NULL);
            DROP ROUTINE IF EXISTS $schema.log_position, $schema.log_inspect, $schema.log_insert, $schema.log_append,
              $schema.log_append_one, $schema.log_forward, $schema.log_backward, $schema.log_stream_forward,
              $schema.log_stream_backward;
            """;

    private static final String STAMP_HEAD =
            "started = pg_postmaster_start_time(), written = pg_current_xact_id()::xid";

    /** Of the row {@code h} of log_head. */
    static final String IS_UNBROKEN = "coalesce(h.started = pg_postmaster_start_time() AND h.xmin = h.written, false)";

    /** Fails its statement while a dump is being restored, since the indexes come back only after the rows. */
    static final String IS_WHOLE = """
            ARRAY['$schema.log_by_position', '$schema.log_by_version', '$schema.log_by_id', '$schema.log_by_tag']::regclass[] IS NOT NULL""";

    /** Gives the position that the next event follows, unless the head is higher; null for another log. */
    private static final String LOCK = """
            SELECT h.skipped_to, $isUnbroken INTO skipped_to, is_unbroken
              FROM $schema.log_head h WHERE coalesce(h.token, h.id) = log_id FOR UPDATE;
            IF NOT is_unbroken THEN skipped_to := $schema.log2_skip(log_id, seen); END IF;""";

    private static final String HAS_SEEN =
            "(seen = 0 OR EXISTS (SELECT FROM $schema.log_events s WHERE s.position = seen))";

    private static final String LAST_POSITION =
            "coalesce((SELECT e.position FROM $schema.log_events e ORDER BY e.position DESC LIMIT 1), 0)";

    private static final String LAST_VERSION = """
            coalesce((SELECT e.version FROM $schema.log_events e WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1), -1)""";
    private static final String LAST_VERSIONS = "ARRAY(SELECT $lastVersion FROM unnest(streams) of_stream)";

    private static final String DUPLICATES = """
            unnest(keys) k, LATERAL (SELECT e.position, e.version, e.body FROM $schema.log_events e
              WHERE e.stream || chr(10) || e.id = k LIMIT 1) n""";

    private static final String READING = """
            CREATE FUNCTION $schema.log2_position(log_id uuid, seen bigint) RETURNS bigint
            LANGUAGE plpgsql STABLE $planner AS $$
            DECLARE head bigint;
            BEGIN
              SELECT $lastPosition INTO head FROM $schema.log_head h WHERE coalesce(h.token, h.id) = log_id;
              IF NOT FOUND THEN RAISE SQLSTATE '$mismatch'; END IF;
              IF head <> seen THEN
                IF NOT $hasSeen THEN RAISE SQLSTATE '$mismatch'; END IF;
              END IF;
              RETURN head;
            END $$;

            CREATE FUNCTION $schema.log2_streams(log_id uuid, seen bigint, prefix text, after_stream text, most int)
            RETURNS SETOF text LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log2_position(log_id, seen);
              RETURN QUERY WITH RECURSIVE found (stream) AS (
                (SELECT e.stream FROM $schema.log_events e WHERE e.stream >= prefix AND e.stream > after_stream ORDER BY e.stream LIMIT 1)
                UNION ALL SELECT (SELECT e.stream FROM $schema.log_events e WHERE e.stream > f.stream ORDER BY e.stream LIMIT 1)
                FROM found f WHERE starts_with(f.stream, prefix))
              SELECT f.stream FROM found f WHERE starts_with(f.stream, prefix) LIMIT most;
            END $$;

            CREATE FUNCTION $schema.log2_lasts(log_id uuid, seen bigint, streams text[])
            RETURNS TABLE (place bigint, version bigint, body bytea) LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log2_position(log_id, seen);
              RETURN QUERY SELECT n.position, n.version, n.body FROM unnest(streams) of_stream,
                LATERAL (SELECT e.position, e.version, e.body FROM $schema.log_events e
                  WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1) n;
            END $$;

            CREATE FUNCTION $schema.log2_inspect(log_id uuid, seen bigint, streams text[], keys text[])
            RETURNS TABLE (place bigint, version bigint, body bytea, lasts bigint[])
            LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log2_position(log_id, seen);
              RETURN QUERY SELECT NULL::bigint, NULL::bigint, NULL::bytea, $lastVersions;
              RETURN QUERY SELECT n.position, n.version, n.body, NULL::bigint[] FROM $duplicates;
            END $$;
            """;

    /** Taking the length of a large body does not fetch it, so what lies past max_bytes is never read. */
    private static final String SCAN = """
            CREATE FUNCTION $schema.$name(
              log_id uuid, seen bigint, of_stream text, first bigint, max_events int, max_bytes int)
            RETURNS TABLE (place bigint, version bigint, body bytea)
            LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log2_position(log_id, seen);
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
            CREATE FUNCTION $schema.log2_skip(log_id uuid, seen bigint) RETURNS bigint
            LANGUAGE plpgsql $planner SET lock_timeout = '5s' AS $$
            DECLARE head bigint; next_position bigint;
            BEGIN
              PERFORM FROM $schema.log_head WHERE $isWhole FOR UPDATE;
              head := $schema.log2_position(log_id, seen);
              UPDATE $schema.log_head SET $stampHead, skipped_to = greatest(greatest(skipped_to, head) + $narrowest,
                ((extract(epoch FROM clock_timestamp()) * 1000)::bigint << $timeShift) - 1)
              RETURNING skipped_to + 1 INTO next_position;
              INSERT INTO $schema.log_gaps VALUES (head, next_position) ON CONFLICT (last) DO UPDATE SET next = excluded.next;
              RETURN next_position - 1;
            END $$;

            CREATE FUNCTION $schema.log2_insert(log_id uuid, seen bigint, writer text,
              streams text[], lowest bigint[], highest bigint[], keys text[],
              event_guards int[], event_steps int[], event_streams text[], event_ids text[], event_bodies bytea[],
              tag_names text[], tag_events int[], tag_types text[], absent_tags text[], absent_types text[], afters bigint[])
            RETURNS bigint[] LANGUAGE plpgsql $planner SET lock_timeout = '5s' AS $$
            DECLARE head bigint; lasts bigint[]; skipped_to bigint; is_unbroken boolean;
            BEGIN
              $lock
              SELECT $lastPosition, $lastVersions INTO head, lasts;
              IF skipped_to IS NULL OR head <> seen THEN PERFORM $schema.log2_position(log_id, seen); END IF;
              head := greatest(head, skipped_to);
              FOR i IN 1 .. cardinality(lasts) LOOP
                IF lasts[i] NOT BETWEEN lowest[i] AND highest[i] THEN RETURN NULL; END IF;
              END LOOP;
              IF cardinality(keys) > 0 THEN
                PERFORM FROM $duplicates LIMIT 1;
                IF FOUND THEN RETURN NULL; END IF;
              END IF;
              IF cardinality(afters) > 0 THEN
                IF NOT $schema.log2_admits(absent_tags, absent_types, afters) THEN RETURN NULL; END IF;
              END IF;
              IF cardinality(tag_names) > 0 THEN
                INSERT INTO $schema.log_tags SELECT unnest(tag_names), head + unnest(tag_events), unnest(tag_types);
              END IF;
              INSERT INTO $schema.log_events (position, version, stream, id, body)
              SELECT head + generate_series(1, cardinality(event_ids)), lasts[unnest(event_guards)] + unnest(event_steps),
                unnest(event_streams), unnest(event_ids), unnest(event_bodies);
              $notice
              PERFORM pg_notify('$channel', writer);
              RETURN lasts || head;
            END $$;

            CREATE PROCEDURE $schema.log2_append(log_id uuid, seen bigint, writer text,
              streams text[], lowest bigint[], highest bigint[], keys text[],
              event_guards int[], event_steps int[], event_streams text[], event_ids text[], event_bodies bytea[],
              tag_names text[], tag_events int[], tag_types text[], absent_tags text[], absent_types text[], afters bigint[],
              INOUT lasts_and_head bigint[])
            LANGUAGE plpgsql AS $$
            BEGIN
              $durably
              lasts_and_head := $schema.log2_insert(log_id, seen, writer, streams, lowest, highest, keys,
                event_guards, event_steps, event_streams, event_ids, event_bodies,
                tag_names, tag_events, tag_types, absent_tags, absent_types, afters);
              COMMIT;
            END $$;
            """;

    /** A lone writer's commit holds one event, which without arrays and in one statement costs the server far less. */
    private static final String APPENDING_ONE = """
            CREATE PROCEDURE $schema.log2_append_one(log_id uuid, seen bigint, writer text,
                of_stream text, lowest bigint, highest bigint, event_id text, event_body bytea,
                INOUT last_version bigint, INOUT head bigint)
            LANGUAGE plpgsql AS $$
            DECLARE unused text; skipped_to bigint; is_unbroken boolean;
            BEGIN
              $durably
              unused := set_config('enable_seqscan', 'off', true) || set_config('enable_bitmapscan', 'off', true)
                || set_config('jit', 'off', true) || set_config('lock_timeout', '5s', true);
              $lock
              INSERT INTO $schema.log_events AS e (position, version, stream, id, body)
              SELECT greatest(n.position, skipped_to) + 1, n.version + 1, of_stream, event_id, event_body
              FROM (SELECT $lastPosition AS position, $lastVersion AS version OFFSET 0) n
              WHERE skipped_to IS NOT NULL AND (n.position = seen OR $hasSeen) AND n.version BETWEEN lowest AND highest
                AND NOT EXISTS (SELECT FROM $schema.log_events k WHERE k.stream || chr(10) || k.id = of_stream || chr(10) || event_id)
              RETURNING e.version - 1, e.position - 1 INTO last_version, head;
              IF FOUND THEN
                unused := pg_notify('$channel', writer);
              ELSE
                PERFORM $schema.log2_position(log_id, seen);
              END IF;
              COMMIT;
            END $$;
            """;

    private static final String SNAPSHOTS = """
            CREATE TABLE $schema.log_snapshots (key text COLLATE "C" PRIMARY KEY, body bytea NOT NULL);

            CREATE FUNCTION $schema.log2_save_snapshot(log_id uuid, seen bigint, of_key text, snapshot bytea) RETURNS bigint
            LANGUAGE plpgsql SET lock_timeout = '1s' AS $$
            BEGIN
              INSERT INTO $schema.log_snapshots VALUES (of_key, snapshot) ON CONFLICT (key) DO UPDATE SET body = excluded.body
                WHERE $isWhole;
              RETURN $schema.log2_position(log_id, seen);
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
    enum ReadRoutine {
        FORWARD("e.position >= first", "e.position"),
        BACKWARD("e.position <= first", "e.position DESC"),
        STREAM_FORWARD("e.stream = of_stream AND e.version >= first", "e.version"),
        STREAM_BACKWARD("e.stream = of_stream AND e.version <= first", "e.version DESC");

        private final String where;
        private final String order;

        ReadRoutine(String where, String order) {
            this.where = where;
            this.order = order;
        }

        String query() {
            return "SELECT * FROM $schema.log2_" + name() + "(?, ?, ?, ?, ?, ?)";
        }
    }

    private LogSchema() {}

    /** Returns the scripts that lead from nothing to each format in turn. Only the last has routines. */
    static List<String> scripts(String channel) {
        String scans = Arrays.stream(ReadRoutine.values())
                .map(scan -> SCAN.replace("$name(", "log2_" + scan.name() + "(")
                        .replace("$where", scan.where)
                        .replace("$order", scan.order))
                .collect(Collectors.joining());
        String current = (TO_FORMAT_2
                        + TagSchema.TABLES
                        + READING
                        + scans
                        + TagSchema.ROUTINES
                        + RemovalSchema.TABLES
                        + RemovalSchema.ROUTINES
                        + SNAPSHOTS
                        + APPENDING
                        + APPENDING_ONE)
                .replace("$notice", RemovalSchema.NOTICE)
                .replace("$lock", LOCK)
                .replace("$isWhole", IS_WHOLE)
                .replace("$isUnbroken", IS_UNBROKEN)
                .replace("$stampHead", STAMP_HEAD)
                .replace("$hasSeen", HAS_SEEN)
                .replace("$narrowest", Long.toString(Gaps.NARROWEST))
                .replace("$timeShift", Integer.toString(Gaps.TIME_SHIFT))
                .replace("$durably", DURABLY)
                .replace("$planner", PLANNER)
                .replace("$lastPosition", LAST_POSITION)
                .replace("$lastVersions", LAST_VERSIONS)
                .replace("$lastVersion", LAST_VERSION)
                .replace("$duplicates", DUPLICATES)
                .replace("$mismatch", MISMATCH)
                .replace("$channel", channel);
        return List.of(TABLES, current);
    }

    /** Returns an event's key in the index of ids. Neither part can hold a line feed. */
    static String key(StreamId stream, String eventId) {
        return stream.value() + '\n' + eventId;
    }
}
