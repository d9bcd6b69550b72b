package dev.millrace.postgres;

import dev.millrace.log.Position;
import dev.millrace.spi.log.Clause;
import dev.millrace.spi.log.EventCodec;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The index of tags and its routines, which are part of {@link LogSchema}'s format 2 and use its placeholders. */
final class TagSchema {

    /** Joins a clause's tags, and its types. No name holds a control character. */
    private static final String SEPARATOR = "\1";

    static final String TABLES = """
            CREATE TABLE $schema.log_tags (
              tag text COLLATE "C", position bigint, type text COLLATE "C" NOT NULL,
              CONSTRAINT log_by_tag PRIMARY KEY (tag, position) INCLUDE (type));
            CREATE TABLE $schema.log_types_indexed (through bigint PRIMARY KEY);
            INSERT INTO $schema.log_types_indexed VALUES (0);
            """;

    /**
     * Walks the entries of the tag that is sparsest at the start, and probes the others. After its share of 20,000 entries it gives up, and
     * returns the last as a candidate.
     */
    private static final String CANDIDATES = """
            CREATE FUNCTION $schema.log2_candidates(tags text, types text, after bigint, max_events int, clauses int)
            RETURNS TABLE (place bigint, is_cut boolean) LANGUAGE plpgsql STABLE $planner AS $$
            DECLARE others text[] := string_to_array(tags, chr(1)); kinds text[] := string_to_array(types, chr(1));
              leader text := others[1]; most int := greatest(20000 / clauses, 32);
            BEGIN
              IF cardinality(others) > 1 THEN
                SELECT w INTO leader FROM unnest(others) w ORDER BY (SELECT t.position FROM $schema.log_tags t
                  WHERE t.tag = w AND t.position > after ORDER BY t.position OFFSET 127 LIMIT 1) DESC NULLS FIRST LIMIT 1;
              END IF;
              others := array_remove(others, leader);
              RETURN QUERY SELECT c.position, c.n = most FROM (
                SELECT t.position, t.type, row_number() OVER (ORDER BY t.position ROWS UNBOUNDED PRECEDING) AS n
                FROM $schema.log_tags t WHERE t.tag = leader AND t.position > after ORDER BY t.position LIMIT most) c
              WHERE c.n = most OR ((types = '' OR c.type = ANY (kinds)) AND (cardinality(others) = 0
                OR (SELECT 1 FROM unnest(others) o WHERE
                  (SELECT 1 FROM $schema.log_tags x WHERE x.tag = o AND x.position = c.position) IS NULL LIMIT 1) IS NULL))
              LIMIT max_events;
            END $$;
            """;

    /** The first row has the head, and the number of candidates, or -1 if there may be more. */
    private static final String FIND = """
            CREATE FUNCTION $schema.log2_find(log_id uuid, seen bigint,
              tags text[], types text[], afters bigint[], max_events int, max_bytes int)
            RETURNS TABLE (place bigint, version bigint, body bytea) LANGUAGE plpgsql STABLE $planner AS $$
            DECLARE head bigint := $schema.log2_position(log_id, seen); places bigint[]; cut bigint;
            BEGIN
              SELECT array_agg(DISTINCT c.place), min(c.place) FILTER (WHERE c.is_cut) INTO places, cut
                FROM unnest(tags, types, afters) u (tags, types, after),
                  $schema.log2_candidates(u.tags, u.types, u.after, max_events, cardinality(afters)) c
                WHERE $isWhole;
              place := head;
              version := CASE WHEN cut IS NULL THEN coalesce(cardinality(places), 0) ELSE -1 END;
              RETURN NEXT;
              IF places IS NULL THEN RETURN; END IF;
              RETURN QUERY SELECT p.position, p.version, p.body FROM (
                SELECT e.position, e.version, e.body,
                  sum(octet_length(e.body)) OVER (ORDER BY e.position ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
                FROM $schema.log_events e WHERE e.position = ANY (places) ORDER BY e.position LIMIT max_events) p
              WHERE p.bytes < greatest(max_bytes, 1) AND p.position <= coalesce(cut, head);
            END $$;
            """;

    /**
     * A clause without tags is checked on the events themselves, of which the engine leaves few. An event's type follows its
     * flags, times, stream and id; see {@link EventCodec}.
     */
    private static final String ADMITS = """
            CREATE FUNCTION $schema.log2_type(e $schema.log_events) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
            DECLARE start bytea := substring(e.body FOR 1600);
              skipped int := 17 + 6 * (get_byte(start, 0) & 2) + octet_length(e.stream) + octet_length(e.id);
            BEGIN
              RETURN convert_from(
                substring(start FROM skipped + 3 FOR 256 * get_byte(start, skipped) + get_byte(start, skipped + 1)), 'UTF8');
            END $$;

            CREATE FUNCTION $schema.log2_admits(tags text[], types text[], afters bigint[]) RETURNS boolean
            LANGUAGE plpgsql STABLE $planner AS $$
            DECLARE c record;
            BEGIN
              PERFORM FROM unnest(afters) a
                WHERE a <> 0 AND (SELECT 1 FROM $schema.log_events e WHERE e.position = a) IS NULL LIMIT 1;
              IF FOUND THEN RETURN false; END IF;
              FOR c IN SELECT * FROM unnest(tags, types, afters) u (tags, types, after) WHERE u.tags = '' OR (SELECT 1
                FROM $schema.log_tags t WHERE t.tag = split_part(u.tags, chr(1), 1) AND t.position > u.after LIMIT 1) IS NOT NULL
              LOOP
                IF c.tags <> '' THEN
                  PERFORM FROM $schema.log2_candidates(c.tags, c.types, c.after, 1, cardinality(afters));
                ELSE
                  PERFORM FROM (SELECT $schema.log2_type(e) AS type, row_number() OVER (ORDER BY e.position ROWS UNBOUNDED PRECEDING) AS n
                    FROM $schema.log_events e WHERE e.position > c.after ORDER BY e.position LIMIT 4096) l
                  WHERE l.n = 4096 OR c.types = '' OR l.type = ANY (string_to_array(c.types, chr(1))) LIMIT 1;
                END IF;
                IF FOUND THEN RETURN false; END IF;
              END LOOP;
              RETURN true;
            END $$;
            """;

    private static final String INDEXING = """
            CREATE FUNCTION $schema.log2_indexed(log_id uuid, seen bigint) RETURNS bigint
            LANGUAGE plpgsql STABLE AS $$
            BEGIN
              PERFORM $schema.log2_position(log_id, seen) WHERE $isWhole;
              RETURN (SELECT through FROM $schema.log_types_indexed);
            END $$;

            CREATE FUNCTION $schema.log2_index_types(log_id uuid, seen bigint,
              after bigint, tags text[], places bigint[], types text[]) RETURNS bigint
            LANGUAGE plpgsql $planner SET lock_timeout = '5s' AS $$
            DECLARE last_place bigint := places[cardinality(places)];
            BEGIN
              PERFORM $schema.log2_position(log_id, seen);
              UPDATE $schema.log_types_indexed SET through = last_place
                WHERE through = after AND EXISTS (SELECT FROM $schema.log_events e WHERE e.position = last_place);
              IF FOUND THEN
                INSERT INTO $schema.log_tags SELECT * FROM unnest(tags, places, types) u (tag, place, type)
                  WHERE (SELECT 1 FROM $schema.log_events e WHERE e.position = u.place) IS NOT NULL;
              END IF;
              RETURN last_place;
            END $$;
            """;

    static final String ROUTINES = CANDIDATES + FIND + ADMITS + INDEXING;

    private TagSchema() {}

    /** Returns the three arrays that the routines take clauses as. */
    static Stream<Object> arguments(List<Clause> clauses, ToLongFunction<Position> number) {
        return Stream.of(
                clauses.stream()
                        .map(clause -> String.join(SEPARATOR, clause.tags()))
                        .toArray(String[]::new),
                clauses.stream()
                        .map(clause -> String.join(SEPARATOR, clause.types()))
                        .toArray(String[]::new),
                clauses.stream().map(Clause::after).mapToLong(number).toArray());
    }
}
