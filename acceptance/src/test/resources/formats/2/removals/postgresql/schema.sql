SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA millrace_@NAME@;
CREATE FUNCTION millrace_@NAME@.log2_admits(tags text[], types text[], afters bigint[]) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE c record;
BEGIN
  PERFORM FROM unnest(afters) a
    WHERE a <> 0 AND (SELECT 1 FROM "millrace_@NAME@".log_events e WHERE e.position = a) IS NULL LIMIT 1;
  IF FOUND THEN RETURN false; END IF;
  FOR c IN SELECT * FROM unnest(tags, types, afters) u (tags, types, after) WHERE u.tags = '' OR (SELECT 1
    FROM "millrace_@NAME@".log_tags t WHERE t.tag = split_part(u.tags, chr(1), 1) AND t.position > u.after LIMIT 1) IS NOT NULL
  LOOP
    IF c.tags <> '' THEN
      PERFORM FROM "millrace_@NAME@".log2_candidates(c.tags, c.types, c.after, 1, cardinality(afters));
    ELSE
      PERFORM FROM (SELECT "millrace_@NAME@".log2_type(e) AS type, row_number() OVER (ORDER BY e.position ROWS UNBOUNDED PRECEDING) AS n
        FROM "millrace_@NAME@".log_events e WHERE e.position > c.after ORDER BY e.position LIMIT 4096) l
      WHERE l.n = 4096 OR c.types = '' OR l.type = ANY (string_to_array(c.types, chr(1))) LIMIT 1;
    END IF;
    IF FOUND THEN RETURN false; END IF;
  END LOOP;
  RETURN true;
END $$;
CREATE PROCEDURE millrace_@NAME@.log2_append(IN log_id uuid, IN seen bigint, IN writer text, IN streams text[], IN lowest bigint[], IN highest bigint[], IN keys text[], IN event_guards integer[], IN event_steps integer[], IN event_streams text[], IN event_ids text[], IN event_bodies bytea[], IN tag_names text[], IN tag_events integer[], IN tag_types text[], IN absent_tags text[], IN absent_types text[], IN afters bigint[], INOUT lasts_and_head bigint[])
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
  COMMIT;
  SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
END IF;
IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
  lasts_and_head := "millrace_@NAME@".log2_insert(log_id, seen, writer, streams, lowest, highest, keys,
    event_guards, event_steps, event_streams, event_ids, event_bodies,
    tag_names, tag_events, tag_types, absent_tags, absent_types, afters);
  COMMIT;
END $$;
CREATE PROCEDURE millrace_@NAME@.log2_append_one(IN log_id uuid, IN seen bigint, IN writer text, IN of_stream text, IN lowest bigint, IN highest bigint, IN event_id text, IN event_body bytea, INOUT last_version bigint, INOUT head bigint)
    LANGUAGE plpgsql
    AS $$
DECLARE unused text; skipped_to bigint; is_unbroken boolean;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
  COMMIT;
  SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
END IF;
IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
  unused := set_config('enable_seqscan', 'off', true) || set_config('enable_bitmapscan', 'off', true)
    || set_config('jit', 'off', true) || set_config('lock_timeout', '5s', true);
  SELECT h.skipped_to, coalesce(h.started = pg_postmaster_start_time() AND h.xmin = h.written, false) INTO skipped_to, is_unbroken
  FROM "millrace_@NAME@".log_head h WHERE coalesce(h.token, h.id) = log_id FOR UPDATE;
IF NOT is_unbroken THEN skipped_to := "millrace_@NAME@".log2_skip(log_id, seen); END IF;
  INSERT INTO "millrace_@NAME@".log_events AS e (position, version, stream, id, body)
  SELECT greatest(n.position, skipped_to) + 1, n.version + 1, of_stream, event_id, event_body
  FROM (SELECT coalesce((SELECT e.position FROM "millrace_@NAME@".log_events e ORDER BY e.position DESC LIMIT 1), 0) AS position, coalesce((SELECT e.version FROM "millrace_@NAME@".log_events e WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1), -1) AS version OFFSET 0) n
  WHERE skipped_to IS NOT NULL AND (n.position = seen OR (seen = 0 OR EXISTS (SELECT FROM "millrace_@NAME@".log_events s WHERE s.position = seen))) AND n.version BETWEEN lowest AND highest
    AND NOT EXISTS (SELECT FROM "millrace_@NAME@".log_events k WHERE k.stream || chr(10) || k.id = of_stream || chr(10) || event_id)
  RETURNING e.version - 1, e.position - 1 INTO last_version, head;
  IF FOUND THEN
    unused := pg_notify('millrace_@NAME@.log', writer);
  ELSE
    PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  END IF;
  COMMIT;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_backward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.position DESC ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "millrace_@NAME@".log_events e WHERE e.position <= first ORDER BY e.position DESC LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_below(log_id uuid, seen bigint, streams text[], ends bigint[]) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT o.position, o.version, o.body FROM unnest(streams, ends) u (stream, stop),
    LATERAL (SELECT e.position, e.version, e.body FROM "millrace_@NAME@".log_events e
      WHERE e.stream = u.stream AND e.version < u.stop ORDER BY e.version OFFSET 0) o;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_candidates(tags text, types text, after bigint, max_events integer, clauses integer) RETURNS TABLE(place bigint, is_cut boolean)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE others text[] := string_to_array(tags, chr(1)); kinds text[] := string_to_array(types, chr(1));
  leader text := others[1]; most int := greatest(20000 / clauses, 32);
BEGIN
  IF cardinality(others) > 1 THEN
    SELECT w INTO leader FROM unnest(others) w ORDER BY (SELECT t.position FROM "millrace_@NAME@".log_tags t
      WHERE t.tag = w AND t.position > after ORDER BY t.position OFFSET 127 LIMIT 1) DESC NULLS FIRST LIMIT 1;
  END IF;
  others := array_remove(others, leader);
  RETURN QUERY SELECT c.position, c.n = most FROM (
    SELECT t.position, t.type, row_number() OVER (ORDER BY t.position ROWS UNBOUNDED PRECEDING) AS n
    FROM "millrace_@NAME@".log_tags t WHERE t.tag = leader AND t.position > after ORDER BY t.position LIMIT most) c
  WHERE c.n = most OR ((types = '' OR c.type = ANY (kinds)) AND (cardinality(others) = 0
    OR (SELECT 1 FROM unnest(others) o WHERE
      (SELECT 1 FROM "millrace_@NAME@".log_tags x WHERE x.tag = o AND x.position = c.position) IS NULL LIMIT 1) IS NULL))
  LIMIT max_events;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_find(log_id uuid, seen bigint, tags text[], types text[], afters bigint[], max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE head bigint := "millrace_@NAME@".log2_position(log_id, seen); places bigint[]; cut bigint;
BEGIN
  SELECT array_agg(DISTINCT c.place), min(c.place) FILTER (WHERE c.is_cut) INTO places, cut
    FROM unnest(tags, types, afters) u (tags, types, after),
      "millrace_@NAME@".log2_candidates(u.tags, u.types, u.after, max_events, cardinality(afters)) c
    WHERE ARRAY['"millrace_@NAME@".log_by_position', '"millrace_@NAME@".log_by_version', '"millrace_@NAME@".log_by_id', '"millrace_@NAME@".log_by_tag']::regclass[] IS NOT NULL;
  place := head;
  version := CASE WHEN cut IS NULL THEN coalesce(cardinality(places), 0) ELSE -1 END;
  RETURN NEXT;
  IF places IS NULL THEN RETURN; END IF;
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.position ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "millrace_@NAME@".log_events e WHERE e.position = ANY (places) ORDER BY e.position LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1) AND p.position <= coalesce(cut, head);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_forward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.position ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "millrace_@NAME@".log_events e WHERE e.position >= first ORDER BY e.position LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_index_types(log_id uuid, seen bigint, after bigint, tags text[], places bigint[], types text[]) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
DECLARE last_place bigint := places[cardinality(places)];
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  UPDATE "millrace_@NAME@".log_types_indexed SET through = last_place
    WHERE through = after AND EXISTS (SELECT FROM "millrace_@NAME@".log_events e WHERE e.position = last_place);
  IF FOUND THEN
    INSERT INTO "millrace_@NAME@".log_tags SELECT * FROM unnest(tags, places, types) u (tag, place, type)
      WHERE (SELECT 1 FROM "millrace_@NAME@".log_events e WHERE e.position = u.place) IS NOT NULL;
  END IF;
  RETURN last_place;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_indexed(log_id uuid, seen bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen) WHERE ARRAY['"millrace_@NAME@".log_by_position', '"millrace_@NAME@".log_by_version', '"millrace_@NAME@".log_by_id', '"millrace_@NAME@".log_by_tag']::regclass[] IS NOT NULL;
  RETURN (SELECT through FROM "millrace_@NAME@".log_types_indexed);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_insert(log_id uuid, seen bigint, writer text, streams text[], lowest bigint[], highest bigint[], keys text[], event_guards integer[], event_steps integer[], event_streams text[], event_ids text[], event_bodies bytea[], tag_names text[], tag_events integer[], tag_types text[], absent_tags text[], absent_types text[], afters bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
DECLARE head bigint; lasts bigint[]; skipped_to bigint; is_unbroken boolean;
BEGIN
  SELECT h.skipped_to, coalesce(h.started = pg_postmaster_start_time() AND h.xmin = h.written, false) INTO skipped_to, is_unbroken
  FROM "millrace_@NAME@".log_head h WHERE coalesce(h.token, h.id) = log_id FOR UPDATE;
IF NOT is_unbroken THEN skipped_to := "millrace_@NAME@".log2_skip(log_id, seen); END IF;
  SELECT coalesce((SELECT e.position FROM "millrace_@NAME@".log_events e ORDER BY e.position DESC LIMIT 1), 0), ARRAY(SELECT coalesce((SELECT e.version FROM "millrace_@NAME@".log_events e WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1), -1) FROM unnest(streams) of_stream) INTO head, lasts;
  IF skipped_to IS NULL OR head <> seen THEN PERFORM "millrace_@NAME@".log2_position(log_id, seen); END IF;
  head := greatest(head, skipped_to);
  FOR i IN 1 .. cardinality(lasts) LOOP
    IF lasts[i] NOT BETWEEN lowest[i] AND highest[i] THEN RETURN NULL; END IF;
  END LOOP;
  IF cardinality(keys) > 0 THEN
    PERFORM FROM unnest(keys) k, LATERAL (SELECT e.position, e.version, e.body FROM "millrace_@NAME@".log_events e
  WHERE e.stream || chr(10) || e.id = k LIMIT 1) n LIMIT 1;
    IF FOUND THEN RETURN NULL; END IF;
  END IF;
  IF cardinality(afters) > 0 THEN
    IF NOT "millrace_@NAME@".log2_admits(absent_tags, absent_types, afters) THEN RETURN NULL; END IF;
  END IF;
  IF cardinality(tag_names) > 0 THEN
    INSERT INTO "millrace_@NAME@".log_tags SELECT unnest(tag_names), head + unnest(tag_events), unnest(tag_types);
  END IF;
  INSERT INTO "millrace_@NAME@".log_events (position, version, stream, id, body)
  SELECT head + generate_series(1, cardinality(event_ids)), lasts[unnest(event_guards)] + unnest(event_steps),
    unnest(event_streams), unnest(event_ids), unnest(event_bodies);
  IF event_streams && ARRAY['millrace/erasures', 'millrace/floors'] THEN
  IF 'millrace/floors' = ANY (event_streams) THEN PERFORM pg_advisory_xact_lock(hashtextextended('millrace_@NAME@.log fence', 0)); END IF;
  UPDATE "millrace_@NAME@".log_head SET started = pg_postmaster_start_time(), written = pg_current_xact_id()::xid, token = gen_random_uuid();
END IF;
  PERFORM pg_notify('millrace_@NAME@.log', writer);
  RETURN lasts || head;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_inspect(log_id uuid, seen bigint, streams text[], keys text[]) RETURNS TABLE(place bigint, version bigint, body bytea, lasts bigint[])
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT NULL::bigint, NULL::bigint, NULL::bytea, ARRAY(SELECT coalesce((SELECT e.version FROM "millrace_@NAME@".log_events e WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1), -1) FROM unnest(streams) of_stream);
  RETURN QUERY SELECT n.position, n.version, n.body, NULL::bigint[] FROM unnest(keys) k, LATERAL (SELECT e.position, e.version, e.body FROM "millrace_@NAME@".log_events e
  WHERE e.stream || chr(10) || e.id = k LIMIT 1) n;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_lasts(log_id uuid, seen bigint, streams text[]) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT n.position, n.version, n.body FROM unnest(streams) of_stream,
    LATERAL (SELECT e.position, e.version, e.body FROM "millrace_@NAME@".log_events e
      WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1) n;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_position(log_id uuid, seen bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE head bigint;
BEGIN
  SELECT coalesce((SELECT e.position FROM "millrace_@NAME@".log_events e ORDER BY e.position DESC LIMIT 1), 0) INTO head FROM "millrace_@NAME@".log_head h WHERE coalesce(h.token, h.id) = log_id;
  IF NOT FOUND THEN RAISE SQLSTATE 'MR001'; END IF;
  IF head <> seen THEN
    IF NOT (seen = 0 OR EXISTS (SELECT FROM "millrace_@NAME@".log_events s WHERE s.position = seen)) THEN RAISE SQLSTATE 'MR001'; END IF;
  END IF;
  RETURN head;
END $$;
CREATE PROCEDURE millrace_@NAME@.log2_remove(IN log_id uuid, IN seen bigint, IN fence bigint, IN deleted bigint[], IN blanked bigint[], IN bodies bytea[], IN tags text[], IN tag_places bigint[], INOUT is_done boolean)
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
  COMMIT;
  SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
END IF;
IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
  is_done := "millrace_@NAME@".log2_remove_rows(log_id, seen, fence, deleted, blanked, bodies, tags, tag_places);
  COMMIT;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_remove_rows(log_id uuid, seen bigint, fence bigint, deleted bigint[], blanked bigint[], bodies bytea[], tags text[], tag_places bigint[]) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
DECLARE c record;
BEGIN
  PERFORM FROM "millrace_@NAME@".log_types_indexed WHERE ARRAY['"millrace_@NAME@".log_by_position', '"millrace_@NAME@".log_by_version', '"millrace_@NAME@".log_by_id', '"millrace_@NAME@".log_by_tag']::regclass[] IS NOT NULL FOR UPDATE;
  PERFORM pg_advisory_xact_lock(hashtextextended('millrace_@NAME@.log fence', 0));
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  IF fence IS DISTINCT FROM (SELECT e.position FROM "millrace_@NAME@".log_events e
    WHERE e.stream = 'millrace/floors' ORDER BY e.version DESC LIMIT 1) THEN RETURN false; END IF;
  FOR c IN SELECT * FROM unnest(tags, tag_places) u (tag, place) LOOP
    DELETE FROM "millrace_@NAME@".log_tags t WHERE t.tag = c.tag AND t.position = c.place;
  END LOOP;
  FOR c IN SELECT * FROM unnest(blanked, bodies) u (place, body) LOOP
    UPDATE "millrace_@NAME@".log_events e SET body = c.body WHERE e.position = c.place;
  END LOOP;
  DELETE FROM "millrace_@NAME@".log_events e WHERE e.position = ANY (deleted);
  RETURN true;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_save_snapshot(log_id uuid, seen bigint, of_key text, snapshot bytea) RETURNS bigint
    LANGUAGE plpgsql
    SET lock_timeout TO '1s'
    AS $$
BEGIN
  INSERT INTO "millrace_@NAME@".log_snapshots VALUES (of_key, snapshot) ON CONFLICT (key) DO UPDATE SET body = excluded.body
    WHERE ARRAY['"millrace_@NAME@".log_by_position', '"millrace_@NAME@".log_by_version', '"millrace_@NAME@".log_by_id', '"millrace_@NAME@".log_by_tag']::regclass[] IS NOT NULL;
  RETURN "millrace_@NAME@".log2_position(log_id, seen);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_skip(log_id uuid, seen bigint) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
DECLARE head bigint; next_position bigint;
BEGIN
  PERFORM FROM "millrace_@NAME@".log_head WHERE ARRAY['"millrace_@NAME@".log_by_position', '"millrace_@NAME@".log_by_version', '"millrace_@NAME@".log_by_id', '"millrace_@NAME@".log_by_tag']::regclass[] IS NOT NULL FOR UPDATE;
  head := "millrace_@NAME@".log2_position(log_id, seen);
  UPDATE "millrace_@NAME@".log_head SET started = pg_postmaster_start_time(), written = pg_current_xact_id()::xid, skipped_to = greatest(greatest(skipped_to, head) + 4294967296,
    ((extract(epoch FROM clock_timestamp()) * 1000)::bigint << 20) - 1)
  RETURNING skipped_to + 1 INTO next_position;
  INSERT INTO "millrace_@NAME@".log_gaps VALUES (head, next_position) ON CONFLICT (last) DO UPDATE SET next = excluded.next;
  RETURN next_position - 1;
END $$;
CREATE FUNCTION millrace_@NAME@.log2_stream_backward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.version DESC ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "millrace_@NAME@".log_events e WHERE e.stream = of_stream AND e.version <= first ORDER BY e.version DESC LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_stream_forward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.version ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "millrace_@NAME@".log_events e WHERE e.stream = of_stream AND e.version >= first ORDER BY e.version LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION millrace_@NAME@.log2_streams(log_id uuid, seen bigint, prefix text, after_stream text, most integer) RETURNS SETOF text
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "millrace_@NAME@".log2_position(log_id, seen);
  RETURN QUERY WITH RECURSIVE found (stream) AS (
    (SELECT e.stream FROM "millrace_@NAME@".log_events e WHERE e.stream >= prefix AND e.stream > after_stream ORDER BY e.stream LIMIT 1)
    UNION ALL SELECT (SELECT e.stream FROM "millrace_@NAME@".log_events e WHERE e.stream > f.stream ORDER BY e.stream LIMIT 1)
    FROM found f WHERE starts_with(f.stream, prefix))
  SELECT f.stream FROM found f WHERE starts_with(f.stream, prefix) LIMIT most;
END $$;
CREATE TABLE millrace_@NAME@.log_events (
    "position" bigint NOT NULL,
    version bigint NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY millrace_@NAME@.log_events ALTER COLUMN body SET STORAGE EXTERNAL;
CREATE FUNCTION millrace_@NAME@.log2_type(e millrace_@NAME@.log_events) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE start bytea := substring(e.body FOR 1600);
  skipped int := 17 + 6 * (get_byte(start, 0) & 2) + octet_length(e.stream) + octet_length(e.id);
BEGIN
  RETURN convert_from(
    substring(start FROM skipped + 3 FOR 256 * get_byte(start, skipped) + get_byte(start, skipped + 1)), 'UTF8');
END $$;
CREATE FUNCTION millrace_@NAME@.renew_tag() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    NEW.tag := gen_random_uuid();
    RETURN NEW;
END $$;
CREATE FUNCTION millrace_@NAME@.sync_commit() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION millrace_@NAME@.tell_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
    IF TG_OP = 'TRUNCATE' OR (TG_OP = 'UPDATE' AND NEW.key <> OLD.key) THEN
        PERFORM pg_notify(TG_TABLE_SCHEMA || '.keys', TG_TABLE_NAME);
    ELSE
        PERFORM pg_notify(TG_TABLE_SCHEMA || '.keys', TG_TABLE_NAME || ' ' || coalesce(NEW.key, OLD.key));
    END IF;
    RETURN NULL;
END $$;
CREATE TABLE millrace_@NAME@.catalog (
    site text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    stamp bigint NOT NULL,
    value bytea NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE millrace_@NAME@.formats (
    part text NOT NULL,
    format integer NOT NULL
);
CREATE TABLE millrace_@NAME@.log_gaps (
    last bigint NOT NULL,
    next bigint NOT NULL
);
CREATE TABLE millrace_@NAME@.log_head (
    id uuid NOT NULL,
    started timestamp with time zone,
    written xid,
    skipped_to bigint DEFAULT 0 NOT NULL,
    token uuid
);
CREATE TABLE millrace_@NAME@.log_records (
    site text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    stamp bigint NOT NULL,
    value bytea NOT NULL
)
WITH (fillfactor='50');
CREATE TABLE millrace_@NAME@.log_snapshots (
    key text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL
);
CREATE TABLE millrace_@NAME@.log_tags (
    tag text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE millrace_@NAME@.log_types_indexed (
    through bigint NOT NULL
);
CREATE TABLE millrace_@NAME@."main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7" (
    revision bigint NOT NULL,
    major bigint NOT NULL,
    minor integer NOT NULL,
    partition integer NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    body bytea NOT NULL,
    memo bytea NOT NULL
)
WITH (fillfactor='70');
COMMENT ON TABLE millrace_@NAME@."main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7" IS 'main.view.people.2';
CREATE TABLE millrace_@NAME@."main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee" (
    revision bigint NOT NULL,
    major bigint NOT NULL,
    minor integer NOT NULL,
    partition integer NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    body bytea NOT NULL,
    memo bytea NOT NULL
)
WITH (fillfactor='70');
COMMENT ON TABLE millrace_@NAME@."main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee" IS 'main.view.tracks.1';
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'store-id', 1, '\x5b322c7b226964223a2233626138633037312d363939382d346238312d383436612d303238383532633034326364227d5d');
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'view/tracks', 2, '\x5b322c7b226e616d65223a22747261636b73222c226c6173744e756d626572223a312c226c61737447726964223a302c22646566696e6974696f6e73223a7b2231223a7b226e616d65223a22747261636b73222c2273747265616d73223a22747261636b732f222c227479706573223a5b5d2c2274616773223a5b5d2c226b6579546167223a6e756c6c2c226669656c6473223a7b226e616d65223a7b2274797065223a2254455854222c22696e6465786564223a66616c73657d7d2c22736561726368223a7b2272617465223a6e756c6c2c2273657474696e6773223a7b7d2c226d617070696e6773223a7b7d2c226c616e6775616765223a6e756c6c2c226d61746368223a22414c4c222c2277656967687473223a7b7d2c2273796e6f6e796d73223a5b5d7d2c226d616e75616c537769746368223a66616c73652c226361636865223a224155544f222c22736f75726365223a7b22646566696e6974696f6e223a7b2276657273696f6e223a312c22736f75726365223a22747261636b73222c226669656c6473223a7b226e616d65223a2274657874227d2c22696e6465786573223a5b5d2c22736561726368223a7b2272617465223a6e756c6c2c2273657474696e6773223a7b7d2c226d617070696e6773223a7b7d2c226d61746368223a22616c6c227d2c22737769746368223a226175746f227d2c2270726f6772616d73223a7b22736f75726365223a22747261636b73227d7d2c227368617065223a6e756c6c2c2275706361737473223a5b5d2c22636f6e766572747346726f6d223a5b5d2c2269735061727469616c223a66616c73657d7d2c2267656e65726174696f6e73223a7b2231223a7b2276657273696f6e223a312c22646f63756d656e7473223a22766965772e747261636b732e31222c2267726964223a22766965772e747261636b732e31222c22666c6f6f72223a2230303030303030303030303030303030222c22686f72697a6f6e223a2230303030303030303030303030303030222c22696e6465784964656e74697479223a2266383234323332372d323735352d346364372d616165642d323036343738646335663331222c22686173496e646578223a747275652c22696e6465784c61796f7574223a327d7d2c226869676865737456657273696f6e223a312c226c697665223a312c226275696c64223a6e756c6c2c2270726576696f7573223a6e756c6c2c2270696e6e6564223a5b5d2c22636f6e74726f6c73223a7b224255494c44223a7b22706175736564223a66616c73652c2272617465223a6e756c6c7d2c2247524944223a7b22706175736564223a66616c73652c2272617465223a6e756c6c7d2c22534541524348223a7b22706175736564223a66616c73652c2272617465223a6e756c6c7d7d7d5d');
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'checkpoint/view.tracks.1', 7, '\x5b322c7b226c6f67223a2263303266613864362d323361642d343433342d623637642d376336386562383263363436222c227370616e73223a7b2230303030303030303030303030303130223a7b22706172746974696f6e73223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d222c226576656e744964223a2230313730303933392d333634652d373432662d623239362d353439346166653530663533227d7d2c22636f7079223a2265653263356665302d366364662d343966322d616236632d626165666535343366323066222c22777269746573223a332c22636f756e7473223a7b2238323331346533642d326666352d333862352d616535662d653561393231616132636637223a7b22706172746974696f6e73223a2267414941414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414241506b424141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414151443341514141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141413d3d222c226b6e6f776e223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d222c226578616374223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d227d7d7d5d');
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'view/people', 4, '\x5b322c7b226e616d65223a2270656f706c65222c226c6173744e756d626572223a322c226c61737447726964223a302c22646566696e6974696f6e73223a7b2231223a7b226e616d65223a2270656f706c65222c2273747265616d73223a22706572736f6e2d222c227479706573223a5b5d2c2274616773223a5b5d2c226b6579546167223a6e756c6c2c226669656c6473223a7b7d2c22736561726368223a6e756c6c2c226d616e75616c537769746368223a66616c73652c226361636865223a224e4f4e45222c22736f75726365223a7b22646566696e6974696f6e223a7b2276657273696f6e223a312c2273747265616d73223a22706572736f6e2d222c227479706573223a5b5d2c226b6579223a222e73747265616d222c22666f6c64223a22246576656e742e64617461222c226669656c6473223a7b7d2c22696e6465786573223a5b5d2c22736561726368223a66616c73652c226361636865223a226e6f6e65222c22737769746368223a226175746f227d2c2270726f6772616d73223a7b226b6579223a222e73747265616d222c22666f6c64223a22246576656e742e64617461227d7d2c227368617065223a6e756c6c2c2275706361737473223a5b5d2c22636f6e766572747346726f6d223a5b5d2c2269735061727469616c223a66616c73657d7d2c2267656e65726174696f6e73223a7b2232223a7b2276657273696f6e223a312c22646f63756d656e7473223a22766965772e70656f706c652e32222c2267726964223a22766965772e70656f706c652e32222c22666c6f6f72223a2230303030303030303030303030303063222c22686f72697a6f6e223a2230303030303030303030303030303063222c22696e6465784964656e74697479223a6e756c6c2c22686173496e646578223a66616c73652c22696e6465784c61796f7574223a327d7d2c226869676865737456657273696f6e223a312c226c697665223a322c226275696c64223a6e756c6c2c2270726576696f7573223a6e756c6c2c2270696e6e6564223a5b5d2c22636f6e74726f6c73223a7b224255494c44223a7b22706175736564223a66616c73652c2272617465223a6e756c6c7d2c2247524944223a7b22706175736564223a66616c73652c2272617465223a6e756c6c7d2c22534541524348223a7b22706175736564223a66616c73652c2272617465223a6e756c6c7d7d7d5d');
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'search-holder', 7, '\x5b322c7b22686f6c646572223a22227d5d');
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'checkpoint/index.tracks.1', 7, '\x5b322c7b226c6f67223a2263303266613864362d323361642d343433342d623637642d376336386562383263363436222c227370616e73223a7b2230303030303030303030303030303130223a7b22706172746974696f6e73223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d222c226576656e744964223a2230313730303933392d333634652d373432662d623239362d353439346166653530663533227d7d2c22636f7079223a2264656362396238372d353666322d346130372d626662342d306262623335383638643434222c22777269746573223a352c22636f756e7473223a7b7d7d5d');
INSERT INTO millrace_@NAME@.catalog VALUES ('main', 'checkpoint/view.people.2', 5, '\x5b322c7b226c6f67223a2263303266613864362d323361642d343433342d623637642d376336386562383263363436222c227370616e73223a7b2230303030303030303030303030303130223a7b22706172746974696f6e73223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d222c226576656e744964223a2230313730303933392d333634652d373432662d623239362d353439346166653530663533227d7d2c22636f7079223a2265356564646139372d623234312d346562372d613139372d313133336366343262303662222c22777269746573223a352c22636f756e7473223a7b2264373531373133392d383839382d336539332d623139382d303336336532343138396365223a7b22706172746974696f6e73223a22674149414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414142415051424141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141447041514141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141414141413d3d222c226b6e6f776e223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d222c226578616374223a222f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f2f383d227d7d7d5d');
INSERT INTO millrace_@NAME@.formats VALUES ('log', 2);
INSERT INTO millrace_@NAME@.formats VALUES ('document store', 2);
INSERT INTO millrace_@NAME@.log_events VALUES (1, 0, 'millrace/source/tracks', '01700939-2a73-742f-b296-5494afe50f44', '\x00000000005e379bf211548bbe00171f6d696c6c726163652f736f757263652f747261636b73002430313730303933392d326137332d373432662d623239362d353439346166653530663434000e536f7572636550726f67726573737b22626f6f6b6d61726b223a7b22746f6b656e223a6e756c6c2c227363616e223a6e756c6c2c2272657363616e73223a307d2c22726f7773223a302c2270726f626c656d73223a307d');
INSERT INTO millrace_@NAME@.log_events VALUES (2, 1, 'millrace/source/tracks', '01700939-2aba-742f-b296-5494afe50f45', '\x00000000005e379bf2158c118e00171f6d696c6c726163652f736f757263652f747261636b73002430313730303933392d326162612d373432662d623239362d353439346166653530663435000e536f7572636550726f67726573737b22626f6f6b6d61726b223a7b22746f6b656e223a22706f737467726573716c206d696c6c726163655f613932646432313532386433373837372038353236356361623564373766333034203232323632353932222c227363616e223a6e756c6c2c2272657363616e73223a307d2c22726f7773223a322c2270726f626c656d73223a307d');
INSERT INTO millrace_@NAME@.log_events VALUES (3, 0, 'tracks/1', '01700939-2aba-742f-b296-5494afe50f46', '\x04000000005e379bf2158c118e0008747261636b732f31002430313730303933392d326162612d373432662d623239362d353439346166653530663436000a526f775772697474656e000000107b22246b656570223a226c617374227d7b226964223a312c226e616d65223a22426c7565227d');
INSERT INTO millrace_@NAME@.log_events VALUES (4, 0, 'tracks/2', '01700939-2aba-742f-b296-5494afe50f47', '\x04000000005e379bf2158c118e0008747261636b732f32002430313730303933392d326162612d373432662d623239362d353439346166653530663437000a526f775772697474656e000000107b22246b656570223a226c617374227d7b226964223a322c226e616d65223a22477265656e227d');
INSERT INTO millrace_@NAME@.log_events VALUES (5, 0, 'person-ada', '01700939-2ac1-742f-b296-5494afe50f48', '\x0c000000005e379bf216241dbc000a706572736f6e2d616461002430313730303933392d326163312d373432662d623239362d35343934616665353066343800064a6f696e6564000000377b2224636f7272656c6174696f6e4964223a226a6f696e2d616461222c2224636175736174696f6e4964223a226a6f696e2d616461227d03000a636c75623a6368657373000a706572736f6e3a616461001124636f6d6d616e643a6a6f696e2d6164617b226e616d65223a22616461227d');
INSERT INTO millrace_@NAME@.log_events VALUES (7, 0, 'person-cy', '01700939-2ad7-742f-b296-5494afe50f4a', '\x0c000000005e379bf2175953960009706572736f6e2d6379002430313730303933392d326164372d373432662d623239362d35343934616665353066346100064a6f696e6564000000357b2224636f7272656c6174696f6e4964223a226a6f696e2d6379222c2224636175736174696f6e4964223a226a6f696e2d6379227d03000a636c75623a63686573730009706572736f6e3a6379001024636f6d6d616e643a6a6f696e2d63797b226e616d65223a226379227d');
INSERT INTO millrace_@NAME@.log_events VALUES (9, 1, 'price-tea', '01700939-2adb-742f-b296-5494afe50f4c', '\x00000000005e379bf21786535a000970726963652d746561002430313730303933392d326164622d373432662d623239362d353439346166653530663463000650726963656432');
INSERT INTO millrace_@NAME@.log_events VALUES (12, 0, 'millrace/erasures', '01700939-31cd-742f-b296-5494afe50f4f', '\x08000000005e379bf40a42115c00121f6d696c6c726163652f6572617375726573002430313730303933392d333163642d373432662d623239362d35343934616665353066346600104572617375726552657175657374656401002d24657261737572653a34316261663431342d343736662d346132662d623661622d6666633064366135306566367b226964223a2234316261663431342d343736662d346132662d623661622d666663306436613530656636222c2270617274223a302c2269734c617374223a747275652c227479706573223a5b224a6f696e6564225d2c2273747265616d73223a7b22706572736f6e2d626f223a5b302c305d7d2c227265636f726465645570546f223a22323032302d30322d30335430343a30353a30362e3338303636323539305a222c22616c736f45787069726564223a5b5d2c22696e636c7564657273223a5b5d7d');
INSERT INTO millrace_@NAME@.log_events VALUES (6, 0, 'person-bo', '01700939-2acd-742f-b296-5494afe50f49', '\x18000000005e379bf216b0733e0009706572736f6e2d626f002430313730303933392d326163642d373432662d623239362d35343934616665353066343900064a6f696e656401001024636f6d6d616e643a6a6f696e2d626f000000000000000c00000000');
INSERT INTO millrace_@NAME@.log_events VALUES (15, 4, 'millrace/floors', '01700939-357e-742f-b296-5494afe50f52', '\x00000000005e379bf506fccc4400101f6d696c6c726163652f666c6f6f7273002430313730303933392d333537652d373432662d623239362d353439346166653530663532000c466c6f6f72735261697365647b2269734f70656e223a66616c73652c22707572676564223a312c227075726765645468726f756768223a2230303030303030303030303030303063222c22626c616e6b696e67223a7b2272657175657374223a312c2272756e223a302c2276657273696f6e223a307d2c22666c6f6f7273223a5b7b2273747265616d73223a2270726963652d222c22697350726976617465223a66616c73652c226279416765223a66616c73652c227468726f756768223a2230303030303030303030303030303039222c2264656c65746564223a2230303030303030303030303030303038222c22736574746c65644174223a2230303030303030303030303030303062222c227479706573223a5b22507269636564225d2c227461674b696e6473223a5b5d7d5d7d');
INSERT INTO millrace_@NAME@.log_events VALUES (16, 1, 'millrace/erasures', '01700939-364e-742f-b296-5494afe50f53', '\x08000000005e379bf51362080000121f6d696c6c726163652f6572617375726573002430313730303933392d333634652d373432662d623239362d35343934616665353066353300104572617375726552657175657374656401002d24657261737572653a33336238623562652d623234612d343861332d616539372d3130383962656465646238627b226964223a2233336238623562652d623234612d343861332d616539372d313038396265646564623862222c2270617274223a302c2269734c617374223a747275652c227479706573223a5b224a6f696e6564225d2c2273747265616d73223a7b22706572736f6e2d6379223a5b302c305d7d2c227265636f726465645570546f223a22323032302d30322d30335430343a30353a30362e3339313733303037305a222c22616c736f45787069726564223a5b5d2c22696e636c7564657273223a5b5d7d');
INSERT INTO millrace_@NAME@.log_head VALUES ('c02fa8d6-23ad-4434-b67d-7c68eb82c646', '2027-01-01 07:08:27.008743+00', '1102670', 0, 'bc160217-dca8-42cb-8afa-81743e1a7355');
INSERT INTO millrace_@NAME@.log_records VALUES ('', 'agenda', 13, '\x5b322c7b2277616e746564223a312c227075726765223a7b227265717565737473223a312c227468726f756768223a2230303030303030303030303030303063227d2c2272756c6573223a7b22636f756e742031205c75303031466d696c6c726163652f736f757263652f223a7b2272756c65223a7b2273747265616d73223a225c75303031466d696c6c726163652f736f757263652f222c22697350726976617465223a747275652c2269734279416765223a66616c73652c226c696d6974223a317d2c227363616e6e6564223a2230303030303030303030303030303030227d2c22636f756e7420312070726963652d223a7b2272756c65223a7b2273747265616d73223a2270726963652d222c22697350726976617465223a66616c73652c2269734279416765223a66616c73652c226c696d6974223a317d2c227363616e6e6564223a2230303030303030303030303030303039227d2c22636f756e74203120747261636b732f223a7b2272756c65223a7b2273747265616d73223a22747261636b732f222c22697350726976617465223a747275652c2269734279416765223a66616c73652c226c696d6974223a317d2c227363616e6e6564223a2230303030303030303030303030303030227d7d2c227369746573223a7b2233626138633037312d363939382d346238312d383436612d303238383532633034326364223a7b226e616d65223a226d61696e222c227265706f727465644174223a22323032302d30322d30335430343a30353a30382e3835303035343835305a222c22616e737765726564223a2230303030303030303030303030303063222c22636c6561726564223a2230303030303030303030303030303063222c2273656172636853746f726573223a7b22656d626564646564223a2230303030303030303030303030303063227d2c2277616974696e67466f72223a5b5d2c226e65656473223a7b22636f756e742031205c75303031466d696c6c726163652f736f757263652f223a7b2261734f66223a2230303030303030303030303030303063222c22666f6c6c6f77657273223a7b7d7d2c22636f756e7420312070726963652d223a7b2261734f66223a2230303030303030303030303030303063222c22666f6c6c6f77657273223a7b7d7d2c22636f756e74203120747261636b732f223a7b2261734f66223a2230303030303030303030303030303063222c22666f6c6c6f77657273223a7b2276657273696f6e2031206f66207669657720747261636b73223a2230303030303030303030303030303063227d7d7d7d7d7d5d');
INSERT INTO millrace_@NAME@.log_records VALUES ('', 'source.lease.a81ad97d-ab22-37c3-8243-0c4a1079895c', 5, '\x5b322c7b22686f6c646572223a22227d5d');
INSERT INTO millrace_@NAME@.log_records VALUES ('', 'source.report.tracks', 1, '\x5b322c7b2276657273696f6e223a312c2270726f6772657373223a7b22626f6f6b6d61726b223a7b22746f6b656e223a22706f737467726573716c206d696c6c726163655f613932646432313532386433373837372038353236356361623564373766333034203232323632363430222c227363616e223a6e756c6c2c2272657363616e73223a307d2c22726f7773223a322c2270726f626c656d73223a307d2c226c61674d696c6c6973223a302c226572726f72223a6e756c6c2c22616e737765726564223a307d5d');
INSERT INTO millrace_@NAME@.log_records VALUES ('', 'source.entry.tracks', 2, '\x5b322c7b226e616d65223a22747261636b73222c226b656570223a224c415354222c22686173526f7773223a747275652c226461746162617365223a22706f737467726573716c20373732353734333130383038353332363331312035222c22706175736564223a747275652c2264726f70706564223a66616c73652c2272657363616e73223a302c2261736b73223a307d5d');
INSERT INTO millrace_@NAME@.log_tags VALUES ('club:chess', 5, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('person:ada', 5, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('$command:join-ada', 5, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('$command:join-bo', 6, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('club:chess', 7, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('person:cy', 7, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('$command:join-cy', 7, 'Joined');
INSERT INTO millrace_@NAME@.log_tags VALUES ('$erasure:41baf414-476f-4a2f-b6ab-ffc0d6a50ef6', 12, 'ErasureRequested');
INSERT INTO millrace_@NAME@.log_tags VALUES ('$erasure:33b8b5be-b24a-48a3-ae97-1089bededb8b', 16, 'ErasureRequested');
INSERT INTO millrace_@NAME@.log_types_indexed VALUES (0);
INSERT INTO millrace_@NAME@."main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7" VALUES (1, 5, 0, 23, 'person-ada', 'PRESENT', '\x7b226e616d65223a22616461227d', '\x6e756c6c');
INSERT INTO millrace_@NAME@."main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7" VALUES (2, 16, 0, 63, 'person-cy', 'DELETED', '\x6e756c6c', '\x6e756c6c');
INSERT INTO millrace_@NAME@."main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7" VALUES (7476526200133081402, 0, 0, 175, 'history', 'DELETED', '\x6e756c6c', '\x7b2276657273696f6e223a322c22636f7079223a2265356564646139372d623234312d346562372d613139372d313133336366343262303662222c22706f736974696f6e223a2230303030303030303030303030303130222c226576656e744964223a2230313730303933392d333634652d373432662d623239362d353439346166653530663533222c22777269746573223a357d');
INSERT INTO millrace_@NAME@."main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee" VALUES (1, 3, 0, 147, '1', 'PRESENT', '\x7b226964223a312c226e616d65223a22426c7565227d', '\x6e756c6c');
INSERT INTO millrace_@NAME@."main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee" VALUES (1, 4, 0, 23, '2', 'PRESENT', '\x7b226964223a322c226e616d65223a22477265656e227d', '\x6e756c6c');
INSERT INTO millrace_@NAME@."main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee" VALUES (1725658691247165212, 0, 0, 175, 'history', 'DELETED', '\x6e756c6c', '\x7b2276657273696f6e223a322c22636f7079223a2265653263356665302d366364662d343966322d616236632d626165666535343366323066222c22706f736974696f6e223a2230303030303030303030303030303034222c226576656e744964223a2230313730303933392d326162612d373432662d623239362d353439346166653530663437222c22777269746573223a337d');
ALTER TABLE ONLY millrace_@NAME@.catalog
    ADD CONSTRAINT catalog_pkey PRIMARY KEY (site, name);
ALTER TABLE ONLY millrace_@NAME@.formats
    ADD CONSTRAINT formats_pkey PRIMARY KEY (part);
ALTER TABLE ONLY millrace_@NAME@.log_events
    ADD CONSTRAINT log_by_position PRIMARY KEY ("position");
ALTER TABLE ONLY millrace_@NAME@.log_tags
    ADD CONSTRAINT log_by_tag PRIMARY KEY (tag, "position") INCLUDE (type);
ALTER TABLE ONLY millrace_@NAME@.log_gaps
    ADD CONSTRAINT log_gaps_pkey PRIMARY KEY (last);
ALTER TABLE ONLY millrace_@NAME@.log_head
    ADD CONSTRAINT log_head_pkey PRIMARY KEY (id);
ALTER TABLE ONLY millrace_@NAME@.log_records
    ADD CONSTRAINT log_records_pkey PRIMARY KEY (site, name);
ALTER TABLE ONLY millrace_@NAME@.log_snapshots
    ADD CONSTRAINT log_snapshots_pkey PRIMARY KEY (key);
ALTER TABLE ONLY millrace_@NAME@.log_types_indexed
    ADD CONSTRAINT log_types_indexed_pkey PRIMARY KEY (through);
ALTER TABLE ONLY millrace_@NAME@."main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7"
    ADD CONSTRAINT "main.view.people.2.0fcaf4bd8eb33c898422a328c788fca7_pkey" PRIMARY KEY (partition, key);
ALTER TABLE ONLY millrace_@NAME@."main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee"
    ADD CONSTRAINT "main.view.tracks.1.b8e9ea372e1a34f1b856ccfadfe426ee_pkey" PRIMARY KEY (partition, key);
CREATE UNIQUE INDEX log_by_id ON millrace_@NAME@.log_events USING btree ((((stream || chr(10)) || id)));
CREATE UNIQUE INDEX log_by_version ON millrace_@NAME@.log_events USING btree (stream, version);
CREATE TRIGGER durable BEFORE INSERT OR DELETE OR UPDATE ON millrace_@NAME@.catalog FOR EACH STATEMENT EXECUTE FUNCTION millrace_@NAME@.sync_commit();
