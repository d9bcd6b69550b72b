package dev.millrace.kafka;

/** Follows Kafka topics. */
public final class Kafka {
    private Kafka() {}

    /**
     * Begins a source on the brokers of an address such as {@code kafka://one:9092,two:9092}.
     *
     * @param name begins the ids of its streams, and is the topic's name unless another is given
     */
    public static KafkaSource source(String name, String address) {
        return new KafkaSource(name, address);
    }
}
