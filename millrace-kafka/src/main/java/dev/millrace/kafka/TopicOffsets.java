package dev.millrace.kafka;

import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A feed's token: each partition's next offset. The events' ids say the same, so a backup, which holds only events, is enough to go on.
 *
 * @param topic its name and id
 */
record TopicOffsets(String topic, Map<Integer, Long> offsets) {
    private static final Pattern EVENT_ID = Pattern.compile("([\\w-]+):(\\d{1,9})@(\\d{1,18}):\\p{XDigit}+");

    /** What an event's id says of its record. */
    private record Origin(Position position, String topicId, int partition, long offset) {}

    /** @param reading tells apart two readings of one offset, which a broker that has lost records gives out again */
    static String eventId(String topic, ConsumerRecord<?, ?> record, int reading) {
        return topic.substring(topic.indexOf(' ') + 1) + ":" + record.partition() + "@" + record.offset() + ":"
                + Integer.toHexString(reading);
    }

    /** Returns the offsets that follow the newest event of each partition, if there is any. */
    static Optional<TopicOffsets> after(String topicName, Consumer<Consumer<Event>> events) {
        Comparator<Origin> byPosition = Comparator.comparing(Origin::position);
        Map<Integer, Origin> newest = new HashMap<>();
        events.accept(event -> originOf(event)
                .ifPresent(origin -> newest.merge(origin.partition, origin, BinaryOperator.maxBy(byPosition))));
        return newest.values().stream()
                .max(byPosition)
                .map(last -> new TopicOffsets(
                        topicName + " " + last.topicId,
                        newest.values().stream()
                                .filter(each -> each.topicId.equals(last.topicId))
                                .collect(Collectors.toMap(Origin::partition, each -> each.offset + 1))));
    }

    String token() {
        return Json.of(this).toString();
    }

    private static Optional<Origin> originOf(Event event) {
        return Optional.of(EVENT_ID.matcher(event.id()))
                .filter(Matcher::matches)
                .map(id -> new Origin(
                        event.position(), id.group(1), Integer.parseInt(id.group(2)), Long.parseLong(id.group(3))));
    }
}
