package dev.millrace.postgres;

import dev.millrace.log.Position;
import dev.millrace.spi.log.Removal;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The routines of erasure and retention, which are part of {@link LogSchema}'s format 2 and use its placeholders. */
final class RemovalSchema {

    /** The table of {@link PostgresCatalog}, for one site with an empty name. */
    static final String TABLES = """
            CREATE TABLE $schema.log_records (
              site text COLLATE "C", name text COLLATE "C", stamp bigint NOT NULL, value bytea NOT NULL,
              PRIMARY KEY (site, name)) WITH (fillfactor = 50);
            """;

    private static final String FENCE = "'" + Removal.FENCE + "'";
    private static final String LOCK_FENCE = "PERFORM pg_advisory_xact_lock(hashtextextended('$channel fence', 0));";

    /**
     * Is part of an append. Every call names the token that its process has seen, so a new one makes each process look for the
     * notice before any call of its own succeeds again.
     */
    static final String NOTICE = """
            IF event_streams && ARRAY[%s] THEN
              IF %s = ANY (event_streams) THEN %s END IF;
              UPDATE $schema.log_head SET $stampHead, token = gen_random_uuid();
            END IF;""".formatted(
                    Removal.NOTICES.stream().map(stream -> "'" + stream + "'").collect(Collectors.joining(", ")),
                    FENCE,
                    LOCK_FENCE);

    /** The lock on log_types_indexed keeps a walk from indexing an event that is being deleted. */
    static final String ROUTINES = """
            CREATE FUNCTION $schema.log2_below(log_id uuid, seen bigint, streams text[], ends bigint[])
            RETURNS TABLE (place bigint, version bigint, body bytea) LANGUAGE plpgsql STABLE $planner AS $$
            BEGIN
              PERFORM $schema.log2_position(log_id, seen);
              RETURN QUERY SELECT o.position, o.version, o.body FROM unnest(streams, ends) u (stream, stop),
                LATERAL (SELECT e.position, e.version, e.body FROM $schema.log_events e
                  WHERE e.stream = u.stream AND e.version < u.stop ORDER BY e.version OFFSET 0) o;
            END $$;

            CREATE FUNCTION $schema.log2_remove_rows(log_id uuid, seen bigint, fence bigint,
              deleted bigint[], blanked bigint[], bodies bytea[], tags text[], tag_places bigint[]) RETURNS boolean
            LANGUAGE plpgsql $planner SET lock_timeout = '5s' AS $$
            DECLARE c record;
            BEGIN
              PERFORM FROM $schema.log_types_indexed WHERE $isWhole FOR UPDATE;
              %s
              PERFORM $schema.log2_position(log_id, seen);
              IF fence IS DISTINCT FROM (SELECT e.position FROM $schema.log_events e
                WHERE e.stream = %s ORDER BY e.version DESC LIMIT 1) THEN RETURN false; END IF;
              FOR c IN SELECT * FROM unnest(tags, tag_places) u (tag, place) LOOP
                DELETE FROM $schema.log_tags t WHERE t.tag = c.tag AND t.position = c.place;
              END LOOP;
              FOR c IN SELECT * FROM unnest(blanked, bodies) u (place, body) LOOP
                UPDATE $schema.log_events e SET body = c.body WHERE e.position = c.place;
              END LOOP;
              DELETE FROM $schema.log_events e WHERE e.position = ANY (deleted);
              RETURN true;
            END $$;

            CREATE PROCEDURE $schema.log2_remove(log_id uuid, seen bigint, fence bigint,
              deleted bigint[], blanked bigint[], bodies bytea[], tags text[], tag_places bigint[], INOUT is_done boolean)
            LANGUAGE plpgsql AS $$
            BEGIN
              $durably
              is_done := $schema.log2_remove_rows(log_id, seen, fence, deleted, blanked, bodies, tags, tag_places);
              COMMIT;
            END $$;
            """.formatted(LOCK_FENCE, FENCE);

    /** Unlike a DELETE, it waits for a save that is under way, and leaves no dead row. */
    static final String DROP_SNAPSHOTS =
            "DO $drop$ BEGIN SET LOCAL lock_timeout = '2s'; TRUNCATE $schema.log_snapshots; END $drop$";

    private RemovalSchema() {}

    /** Returns the arguments of {@code log2_remove}, after the log's token and the position seen. */
    static Object[] arguments(Position fence, List<Removal> removals) {
        List<Removal> blanked =
                removals.stream().filter(each -> each.blank() != null).toList();
        return new Object[] {
            fence.major(),
            positions(removals.stream().filter(each -> each.blank() == null)),
            positions(blanked.stream()),
            blanked.stream().map(Removal::blank).toArray(byte[][]::new),
            removals.stream().flatMap(each -> each.tags().stream()).toArray(String[]::new),
            positions(removals.stream()
                    .flatMap(each -> Collections.nCopies(each.tags().size(), each).stream()))
        };
    }

    private static long[] positions(Stream<Removal> removals) {
        return removals.mapToLong(each -> each.position().major()).toArray();
    }
}
