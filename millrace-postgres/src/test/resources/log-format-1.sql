-- A log of two events in format 1, from pg_dump. Every later release must open it, so it is never made anew.
CREATE SCHEMA $schema;
CREATE PROCEDURE $schema.log_append(IN log_id uuid, IN seen bigint, IN writer text, IN streams text[], IN lowest bigint[], IN highest bigint[], IN keys text[], IN event_guards integer[], IN event_steps integer[], IN event_streams text[], IN event_ids text[], IN event_bodies bytea[], INOUT lasts_and_head bigint[])
    LANGUAGE plpgsql
    AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
  lasts_and_head := "$schema".log_insert(log_id, seen, writer, streams, lowest, highest, keys,
    event_guards, event_steps, event_streams, event_ids, event_bodies);
  COMMIT;
END $$;
CREATE PROCEDURE $schema.log_append_one(log_id uuid, seen bigint, writer text,
    of_stream text, lowest bigint, highest bigint, event_id text, event_body bytea,
    INOUT last_version bigint, INOUT head bigint)
LANGUAGE plpgsql AS $$
DECLARE unused text; is_same boolean;
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    COMMIT;
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
  END IF;
  IF current_setting('synchronous_commit') = 'off' THEN SET LOCAL synchronous_commit = on; END IF;
  unused := set_config('enable_seqscan', 'off', true) || set_config('enable_bitmapscan', 'off', true)
    || set_config('jit', 'off', true) || set_config('lock_timeout', '5s', true);
  PERFORM FROM $schema.log_head h WHERE h.id = log_id FOR UPDATE;
  is_same := FOUND;
  INSERT INTO $schema.log_events AS e (position, version, stream, id, body)
  SELECT n.position + 1, n.version + 1, of_stream, event_id, event_body
  FROM (SELECT coalesce((SELECT e.position FROM $schema.log_events e ORDER BY e.position DESC LIMIT 1), 0) AS position, coalesce((SELECT e.version FROM $schema.log_events e WHERE e.stream = of_stream ORDER BY e.version DESC LIMIT 1), -1) AS version OFFSET 0) n
  WHERE is_same AND n.position >= seen AND n.version BETWEEN lowest AND highest
    AND NOT EXISTS (SELECT FROM $schema.log_events k WHERE k.stream || chr(10) || k.id = of_stream || chr(10) || event_id)
  RETURNING e.version - 1, e.position - 1 INTO last_version, head;
  IF FOUND THEN
    unused := pg_notify('$schema.log', writer);
  ELSE
    PERFORM $schema.log_position(log_id, seen);
  END IF;
  COMMIT;
END $$;
CREATE FUNCTION $schema.log_backward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "$schema".log_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.position DESC ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "$schema".log_events e WHERE e.position <= first ORDER BY e.position DESC LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION $schema.log_forward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "$schema".log_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.position ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "$schema".log_events e WHERE e.position >= first ORDER BY e.position LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION $schema.log_insert(log_id uuid, seen bigint, writer text, streams text[], lowest bigint[], highest bigint[], keys text[], event_guards integer[], event_steps integer[], event_streams text[], event_ids text[], event_bodies bytea[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
DECLARE head bigint; lasts bigint[]; is_same boolean;
BEGIN
  PERFORM FROM "$schema".log_head h WHERE h.id = log_id FOR UPDATE;
  is_same := FOUND;
  SELECT coalesce((SELECT e.position FROM "$schema".log_events e ORDER BY e.position DESC LIMIT 1), 0), ARRAY(SELECT coalesce(
    (SELECT e.version FROM "$schema".log_events e WHERE e.stream = s ORDER BY e.version DESC LIMIT 1), -1)
  FROM unnest(streams) s) INTO head, lasts;
  IF NOT is_same OR head < seen THEN RAISE SQLSTATE 'MR001'; END IF;
  FOR i IN 1 .. cardinality(lasts) LOOP
    IF lasts[i] NOT BETWEEN lowest[i] AND highest[i] THEN RETURN NULL; END IF;
  END LOOP;
  IF cardinality(keys) > 0 THEN
    PERFORM FROM unnest(keys) k, LATERAL (SELECT e.position, e.version, e.body FROM "$schema".log_events e
  WHERE e.stream || chr(10) || e.id = k LIMIT 1) n LIMIT 1;
    IF FOUND THEN RETURN NULL; END IF;
  END IF;
  INSERT INTO "$schema".log_events (position, version, stream, id, body)
  SELECT head + generate_series(1, cardinality(event_ids)), lasts[unnest(event_guards)] + unnest(event_steps),
    unnest(event_streams), unnest(event_ids), unnest(event_bodies);
  PERFORM pg_notify('$schema.log', writer);
  RETURN lasts || head;
END $$;
CREATE FUNCTION $schema.log_inspect(log_id uuid, seen bigint, streams text[], keys text[]) RETURNS TABLE(place bigint, version bigint, body bytea, lasts bigint[])
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "$schema".log_position(log_id, seen);
  RETURN QUERY SELECT NULL::bigint, NULL::bigint, NULL::bytea, ARRAY(SELECT coalesce(
    (SELECT e.version FROM "$schema".log_events e WHERE e.stream = s ORDER BY e.version DESC LIMIT 1), -1)
  FROM unnest(streams) s);
  RETURN QUERY SELECT n.position, n.version, n.body, NULL::bigint[] FROM unnest(keys) k, LATERAL (SELECT e.position, e.version, e.body FROM "$schema".log_events e
  WHERE e.stream || chr(10) || e.id = k LIMIT 1) n;
END $$;
CREATE FUNCTION $schema.log_position(log_id uuid, seen bigint) RETURNS bigint
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE head bigint;
BEGIN
  SELECT coalesce((SELECT e.position FROM "$schema".log_events e ORDER BY e.position DESC LIMIT 1), 0) INTO head FROM "$schema".log_head h WHERE h.id = log_id;
  IF NOT FOUND OR head < seen THEN RAISE SQLSTATE 'MR001'; END IF;
  RETURN head;
END $$;
CREATE FUNCTION $schema.log_stream_backward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "$schema".log_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.version DESC ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "$schema".log_events e WHERE e.stream = of_stream AND e.version <= first ORDER BY e.version DESC LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE FUNCTION $schema.log_stream_forward(log_id uuid, seen bigint, of_stream text, first bigint, max_events integer, max_bytes integer) RETURNS TABLE(place bigint, version bigint, body bytea)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
BEGIN
  PERFORM "$schema".log_position(log_id, seen);
  RETURN QUERY SELECT p.position, p.version, p.body FROM (
    SELECT e.position, e.version, e.body,
      sum(octet_length(e.body)) OVER (ORDER BY e.version ROWS UNBOUNDED PRECEDING) - octet_length(e.body) AS bytes
    FROM "$schema".log_events e WHERE e.stream = of_stream AND e.version >= first ORDER BY e.version LIMIT max_events) p
  WHERE p.bytes < greatest(max_bytes, 1);
END $$;
CREATE TABLE $schema.formats (
    part text NOT NULL,
    format integer NOT NULL
);
CREATE TABLE $schema.log_events (
    "position" bigint NOT NULL,
    version bigint NOT NULL,
    stream text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    body bytea NOT NULL
);
ALTER TABLE ONLY $schema.log_events ALTER COLUMN body SET STORAGE EXTERNAL;
CREATE TABLE $schema.log_head (
    id uuid NOT NULL
);
INSERT INTO $schema.formats VALUES ('log', 1);
INSERT INTO $schema.log_events VALUES (1, 0, 's', 'a', '\x00000000006955b9000000000000017300016100015431');
INSERT INTO $schema.log_events VALUES (2, 1, 's', 'b', '\x00000000006955b9000000000000017300016200015432');
INSERT INTO $schema.log_head VALUES ('a1b51308-3bba-4512-8e6e-9b5ca4f0e7cc');
ALTER TABLE ONLY $schema.formats
    ADD CONSTRAINT formats_pkey PRIMARY KEY (part);
ALTER TABLE ONLY $schema.log_events
    ADD CONSTRAINT log_by_position PRIMARY KEY ("position");
ALTER TABLE ONLY $schema.log_head
    ADD CONSTRAINT log_head_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX log_by_id ON $schema.log_events USING btree ((((stream || chr(10)) || id)));
CREATE UNIQUE INDEX log_by_version ON $schema.log_events USING btree (stream, version);
