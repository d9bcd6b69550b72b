package dev.millrace.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.json.Json;
import dev.millrace.spi.source.Changes;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one topic. Its token holds each partition's next offset, and is appended with the records before it. */
final class KafkaFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaFeed.class);
    private static final Duration WAIT = Duration.ofMillis(5);
    private static final long REVIEW_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final String CURE = "; to accept that and go on with what the topic has, rescan the source";

    private final String source;
    private final TopicClient client;
    private final Map<Integer, Long> offsets = new TreeMap<>();
    private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
    private String topic;
    private TopicClient.Shape shape;
    private @Nullable Map<TopicPartition, Long> mark;
    private @Nullable String loss;
    private int reading;
    private long reviewedAt = System.nanoTime();

    KafkaFeed(String source, TopicClient client, @Nullable String token) {
        this.source = source;
        this.client = client;
        this.shape = client.describe();
        TopicOffsets stored = token != null && token.startsWith("{")
                ? Json.parse(token).as(TopicOffsets.class)
                : new TopicOffsets(shape.id(), firstOffsets());
        this.topic = stored.topic();
        offsets.putAll(stored.offsets());
        assign();
    }

    @Override
    public Map<String, Changes> poll(Set<String> paused) {
        if (paused.contains(source)) {
            return Map.of();
        }
        if (System.nanoTime() - reviewedAt >= REVIEW_NANOS) {
            review();
        }
        if (loss == null && fetched.isEmpty()) {
            fetch();
        }
        if (loss != null) {
            return Map.of(source, Changes.waitingFor(loss));
        }
        List<Row> rows = take();
        if (fetched.isEmpty()) {
            // The position also passes the markers of transactions, and the records of those that were aborted.
            shape.partitions()
                    .forEach(partition -> offsets.put(
                            partition.partition(),
                            client.call(consumer -> consumer.position(partition, TopicClient.PATIENCE))));
        }
        boolean hasPassed =
                mark != null && mark.entrySet().stream().allMatch(end -> offsetOf(end.getKey()) >= end.getValue());
        if (hasPassed) {
            mark = null;
        }
        boolean isCaughtUp = fetched.isEmpty()
                && (rows.isEmpty()
                        || client.call(consumer -> shape.partitions().stream()
                                .allMatch(each -> consumer.currentLag(each).orElse(1) == 0)));
        return Map.of(
                source,
                new Changes(
                        List.of(), rows, false, new TopicOffsets(topic, offsets).token(), isCaughtUp, hasPassed, null));
    }

    @Override
    public void mark(String source) {
        review();
        client.awaitCommits();
        mark = loss == null ? client.ends(shape.partitions()) : Map.of();
    }

    @Override
    public void skipLost(String source) {
        review();
        Map<TopicPartition, Long> ends = client.ends(shape.partitions());
        Map<Integer, Long> firsts = firstOffsets();
        boolean isAnotherTopic = !topic.equals(shape.id());
        if (isAnotherTopic) {
            LOG.warn("Source {} reads a new topic from its beginning", source);
            offsets.clear();
        }
        for (TopicPartition partition : shape.partitions()) {
            long next = offsetOf(partition);
            long first = requireNonNull(firsts.get(partition.partition()));
            // Only the broker's refusal shows that an offset is beyond the end: an open transaction lowers the end too.
            long resumed =
                    next < first ? first : loss == null ? next : Math.min(next, requireNonNull(ends.get(partition)));
            if (resumed != next && !isAnotherTopic) {
                LOG.warn(
                        "Source {} goes from offset {} to {} of partition {}, as it was told to",
                        source,
                        next,
                        resumed,
                        partition.partition());
            }
            offsets.put(partition.partition(), resumed);
        }
        topic = shape.id();
        loss = null;
        mark = mark == null ? null : ends;
        assign();
    }

    @Override
    public void abort() {
        client.abort();
    }

    @Override
    public void close() {
        client.close();
    }

    /** Finds new partitions, and brokers that have gone, of which a poll says nothing. */
    private void review() {
        TopicClient.Shape now = client.describe();
        reviewedAt = System.nanoTime();
        if (!now.equals(shape)) {
            shape = now;
            assign();
        }
    }

    private void assign() {
        fetched.clear();
        reading = ThreadLocalRandom.current().nextInt();
        if (!topic.equals(shape.id())) {
            loss = "the topic is not the one that it has been reading, and the rest of that one's records are lost"
                    + CURE;
        }
        client.call(consumer -> {
            consumer.assign(shape.partitions());
            shape.partitions().forEach(partition -> consumer.seek(partition, offsetOf(partition)));
            return true;
        });
    }

    private void fetch() {
        client.call(consumer -> {
            try {
                consumer.poll(WAIT).forEach(fetched::add);
            } catch (OffsetOutOfRangeException e) {
                loss = e.offsetOutOfRangePartitions().entrySet().stream()
                        .map(each -> "offset " + each.getValue() + " of partition "
                                + each.getKey().partition())
                        .sorted()
                        .collect(Collectors.joining(", ", "the broker no longer has ", ", so records are lost" + CURE));
            }
            return true;
        });
    }

    private List<Row> take() {
        List<Row> rows = new ArrayList<>();
        for (int bytes = 0; !fetched.isEmpty() && rows.size() < Feed.MOST_RECORDS && bytes < Feed.MOST_BYTES; ) {
            ConsumerRecord<byte[], byte[]> record = fetched.remove();
            Row row = rowOf(record).at(record.timestamp() < 0 ? null : Instant.ofEpochMilli(record.timestamp()));
            rows.add(row.withEventId(TopicOffsets.eventId(topic, record, reading)));
            bytes += row.size();
            offsets.put(record.partition(), record.offset() + 1);
        }
        return rows;
    }

    /** A record without a key stands alone, under its partition and offset. */
    private static Row rowOf(ConsumerRecord<byte[], byte[]> record) {
        String place = record.partition() + "@" + record.offset();
        String key = record.key() == null ? place : new String(record.key(), UTF_8);
        if (record.key() != null && !Arrays.equals(key.getBytes(UTF_8), record.key())) {
            return Row.refused(place, "the record's key is not UTF-8; write keys as text");
        }
        Row row = record.value() == null ? Row.absent(key) : Row.parse(key, record.value());
        if (row.problem() != null) {
            return Row.refused(
                    key, "at offset " + record.offset() + " of partition " + record.partition() + ", " + row.problem());
        }
        return Json.NULL.equals(row.value()) ? Row.absent(key) : row;
    }

    /** A partition that has been added begins at 0, so that the loss of its first records shows. */
    private long offsetOf(TopicPartition partition) {
        return offsets.getOrDefault(partition.partition(), 0L);
    }

    private Map<Integer, Long> firstOffsets() {
        return client
                .call(consumer -> consumer.beginningOffsets(shape.partitions(), TopicClient.PATIENCE))
                .entrySet()
                .stream()
                .collect(Collectors.toMap(each -> each.getKey().partition(), Map.Entry::getValue));
    }
}
