package dev.millrace.kafka;

import static java.util.Objects.requireNonNull;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Wait;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The connections to one topic's brokers. Every call ends within a bounded time, and fails with one of Millrace's failures. */
final class TopicClient implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Backoff COMMIT_POLL = Backoff.ofMillis(2, 100);

    /** @param id changes when the topic is deleted and made again */
    record Shape(String id, List<TopicPartition> partitions) {}

    private final String subject;
    private final String topic;
    private final Consumer<byte[], byte[]> consumer;
    private final Admin admin;

    TopicClient(String subject, String topic, Map<String, Object> settings) {
        this.subject = subject;
        this.topic = topic;
        this.consumer =
                create(() -> new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
        try {
            this.admin = create(() -> Admin.create(settings));
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    <T> T call(Function<Consumer<byte[], byte[]>, T> work) {
        try {
            return work.apply(consumer);
        } catch (KafkaException e) {
            throw translate(e);
        }
    }

    Shape describe() {
        TopicDescription found = requireNonNull(await(admin.describeTopics(
                                List.of(topic), new DescribeTopicsOptions().timeoutMs((int) PATIENCE.toMillis()))
                        .allTopicNames())
                .get(topic));
        return new Shape(
                topic + " " + found.topicId(),
                found.partitions().stream()
                        .map(each -> new TopicPartition(topic, each.partition()))
                        .toList());
    }

    /** Returns where the committed records end. The consumer would ask only after its fetch has timed out. */
    Map<TopicPartition, Long> ends(List<TopicPartition> partitions) {
        Map<TopicPartition, OffsetSpec> asked =
                partitions.stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest()));
        return await(admin.listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs((int)
                                        PATIENCE.toMillis()))
                        .all())
                .entrySet()
                .stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().offset()));
    }

    /** A producer is told of its commit before the partitions are. This waits for the commits that are on their way. */
    void awaitCommits() {
        Set<TransactionListing> committing = committing();
        for (var wait = new Wait(PATIENCE, COMMIT_POLL); !committing.isEmpty(); committing.retainAll(committing())) {
            if (wait.isOver()) {
                throw Code.UNAVAILABLE.failure(
                        subject + " has a transaction that does not finish its commit; see the brokers' logs");
            }
            wait.pause();
        }
    }

    /** Any thread may call this. */
    void abort() {
        consumer.wakeup();
        admin.close(Duration.ZERO);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private Set<TransactionListing> committing() {
        return new HashSet<>(await(admin.listTransactions(new ListTransactionsOptions()
                        .filterStates(List.of(TransactionState.PREPARE_COMMIT))
                        .timeoutMs((int) PATIENCE.toMillis()))
                .all()));
    }

    private <T> T await(KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw translate(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CLOSED.failure("the thread was interrupted while it waited for Kafka", e);
        }
    }

    /** The client's own messages quote the properties' values. */
    private <T> T create(Supplier<T> client) {
        try {
            return client.get();
        } catch (KafkaException | IllegalArgumentException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            String message = Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
                    .map(Throwable::getMessage)
                    .collect(Collectors.joining(" "));
            if (message.contains("No resolvable bootstrap")) {
                throw Code.UNAVAILABLE.failure(subject + " has no host name that can be resolved; check the address");
            }
            Matcher property = Pattern.compile("for configuration ([\\w.]+)").matcher(message);
            throw Code.INVALID_CONFIGURATION.failure(subject + " cannot be used with these `properties` ("
                    + cause.getClass().getSimpleName() + "); check "
                    + (property.find()
                            ? property.group(1)
                            : message.contains("keystore")
                                    ? "the files, types and passwords of ssl.truststore and ssl.keystore"
                                    : message.contains("JAAS") ? "sasl.jaas.config" : "the settings of TLS and SASL"));
        }
    }

    private MillraceException translate(Throwable failure) {
        if (failure instanceof UnknownTopicOrPartitionException) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject + " has no topic " + topic + "; create it, or check its name");
        }
        if (failure instanceof SslAuthenticationException) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject
                            + " has a certificate that is not trusted or not for that host, or refused this client's; check the ssl.truststore and ssl.keystore settings in `properties`");
        }
        if (failure instanceof AuthenticationException) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject + " refused the login; check the SASL settings in `properties`");
        }
        if (failure instanceof AuthorizationException) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject + " refused access; allow the user to read and describe the topic " + topic);
        }
        return Code.UNAVAILABLE.failure(
                subject + " does not answer (" + failure.getClass().getSimpleName()
                        + "); check that it runs and can be reached, and that security.protocol is what its port expects",
                failure);
    }
}
