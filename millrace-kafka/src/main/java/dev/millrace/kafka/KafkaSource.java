package dev.millrace.kafka;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Event;
import dev.millrace.source.Keep;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.jspecify.annotations.Nullable;

/**
 * A topic that Millrace follows. It is immutable; each method returns a changed copy. {@link Kafka#source} begins one. Its
 * offsets are kept in the log with its events, so it joins no consumer group and writes nothing to the brokers.
 */
public final class KafkaSource implements Source {
    private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:.]+]):\\d{1,5}";
    private static final Pattern ADDRESS = Pattern.compile("kafka://(" + HOST + "(?:," + HOST + ")*)/?");

    /** What taking each committed record once depends on. */
    private static final Map<String, String> FIXED = Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");

    private static final Set<String> OWN = Set.of(
            ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
            ConsumerConfig.GROUP_ID_CONFIG,
            ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
            ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG);

    private final String name;
    private final String brokers;
    private final String topic;
    private final Map<String, String> properties;
    private final Keep keep;

    KafkaSource(String name, String address) {
        this(Names.checkName("source", name), brokersOf(address), name, Map.of(), Keep.ALL);
    }

    private KafkaSource(String name, String brokers, String topic, Map<String, String> properties, Keep keep) {
        this.name = name;
        this.brokers = brokers;
        this.topic = topic;
        this.properties = properties;
        this.keep = keep;
    }

    /** Names the topic; by default it has the source's name. */
    public KafkaSource topic(String topic) {
        if (!topic.matches("[\\w.-]{1,249}")) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "that cannot name a topic; use up to 249 letters, digits, dots, _ and -");
        }
        return new KafkaSource(name, brokers, topic, properties, keep);
    }

    /** Sets a property of Kafka's client, such as {@code security.protocol}. */
    public KafkaSource property(String property, String value) {
        if (OWN.contains(property) || !FIXED.getOrDefault(property, value).equals(value)) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "Millrace sets " + property + " itself, to take each committed record once; leave it out");
        }
        Map<String, String> more = new HashMap<>(properties);
        more.put(property, value);
        return new KafkaSource(name, brokers, topic, Map.copyOf(more), keep);
    }

    /** Says which events stay in the log; by default all. */
    public KafkaSource keep(Keep keep) {
        return new KafkaSource(name, brokers, topic, properties, keep);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Keep keep() {
        return keep;
    }

    @Override
    public boolean hasRows() {
        return false;
    }

    @Override
    public String check(Owner owner) {
        try (TopicClient client = connect()) {
            client.describe();
        }
        return "kafka " + name;
    }

    @Override
    public Feed follow(List<Source> together, Map<String, String> tokens, Owner owner) {
        TopicClient client = connect();
        try {
            return new KafkaFeed(name, client, tokens.get(name));
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public @Nullable String tokenAfter(Consumer<Consumer<Event>> lastEvents) {
        return TopicOffsets.after(topic, lastEvents).map(TopicOffsets::token).orElse(null);
    }

    /** Leaves the properties out, since they may hold a password. */
    @Override
    public String toString() {
        return "source " + name + " of topic " + topic;
    }

    private TopicClient connect() {
        Map<String, Object> settings = new HashMap<>(Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG,
                brokers,
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                Feed.MOST_RECORDS,
                ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                4 * Feed.MOST_BYTES,
                ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG,
                false));
        settings.putAll(properties);
        settings.putAll(FIXED);
        return new TopicClient("source " + name + ": Kafka at " + brokers, topic, settings);
    }

    private static String brokersOf(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the address is not of the form kafka://host:9092,host:9092; give the topic and any login as settings of their own");
        }
        return parts.group(1);
    }
}
