package dev.millrace.acceptance.source;

import static dev.millrace.acceptance.Eventually.eventually;
import static dev.millrace.acceptance.source.Following.HEAD;
import static dev.millrace.acceptance.source.Following.documents;
import static dev.millrace.acceptance.source.Following.events;
import static dev.millrace.acceptance.source.Following.following;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Millrace;
import dev.millrace.acceptance.ServerProcess;
import dev.millrace.kafka.Kafka;
import dev.millrace.kafka.KafkaSource;
import dev.millrace.log.Event;
import dev.millrace.log.Filter;
import dev.millrace.source.Keep;
import dev.millrace.source.SourceStatus;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Project;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.After;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KafkaSourceTest {
    private final String topic = Deployments.freshName();
    private final String address = Servers.KAFKA.address();
    private final Map<String, Object> settings =
            Map.of("bootstrap.servers", address.replace("kafka://", ""), "linger.ms", 0);
    private final KafkaSource source = Kafka.source("clicks", address).topic(topic);

    @AutoClose
    private final Admin admin = Admin.create(settings);

    @AutoClose
    private final KafkaProducer<String, String> producer =
            new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());

    @TempDir
    Path data;

    @BeforeEach
    void createTopic() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
    }

    @Test
    void recordsBecomeRowsDeletionsAndProblems() throws Exception {
        send(0, "a", "{\"n\": 1}");
        send(0, "a", "{\"n\": 1}");
        send(1, "b", "{}");
        send(1, "b", null);
        send(1, "c", "secret text");
        send(1, null, "{}");
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a", "1@3");
            assertThat(events(millrace, "clicks")).isEqualTo(6);
            assertThat(millrace.control("clicks").problems(10))
                    .singleElement()
                    .satisfies(problem -> assertThat(problem.message())
                            .contains("offset 2 of partition 1")
                            .doesNotContain("secret"));
            assertThat(millrace.sources().get(0))
                    .extracting(SourceStatus::state, SourceStatus::rows, SourceStatus::problems)
                    .containsExactly(SourceStatus.State.FOLLOWING, 2L, 1L);

            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                    .all()
                    .get();
            try (var fresh = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
                fresh.send(new ProducerRecord<>(topic, 2, "c", "{}")).get();
            }
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a", "c", "1@3");
        }
    }

    @Test
    void onlyCommittedRecordsAreTakenAndAReadNeverMissesOne() throws Exception {
        var transactional = new HashMap<>(settings);
        transactional.put("transactional.id", topic);
        try (var writer = new KafkaProducer<>(transactional, new StringSerializer(), new StringSerializer());
                Millrace millrace = following(data, source).start()) {
            writer.initTransactions();
            for (int i = 0; i < Project.size(20, 2_000); i++) {
                writer.beginTransaction();
                writer.send(new ProducerRecord<>(topic, "k" + i, "{}")).get();
                assertThat(millrace.view("clicks").after(HEAD).get("k" + i)).isEmpty();
                if (i % 4 == 0) {
                    writer.abortTransaction();
                } else {
                    writer.commitTransaction();
                }
                assertThat(millrace.view("clicks").after(HEAD).get("k" + i).isPresent())
                        .as("try %d", i)
                        .isEqualTo(i % 4 != 0);
            }
        }
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // The count at the end shows a failed send.
    void eachRecordIsTakenOnceThroughAKill() {
        int records = Project.size(20_000, 1_000_000);
        for (int i = 0; i < records; i++) {
            producer.send(new ProducerRecord<>(topic, "k" + i % 100, "{\"n\": " + i + "}"));
        }
        producer.flush();
        String yaml =
                "sources: {clicks: {from: '%s', topic: %s, properties: {max.poll.records: 50}}}\nviews: {counts: {streams: clicks/, fold: '.n += 1', fields: {n: number}}}"
                        .formatted(address, topic);
        try (ServerProcess server = ServerProcess.start(data, yaml)) {
            eventually(() -> assertThat(server.http()
                            .get("/sources/clicks")
                            .ok()
                            .get("rows")
                            .asInt())
                    .isPositive());
            server.kill().launch().awaitReady();

            assertThat(server.http()
                            .post("/sql?after=head&wait=3m", Map.of("sql", "SELECT sum(n) FROM counts"))
                            .ok()
                            .at("/rows/0/0")
                            .asInt())
                    .isEqualTo(records);
        }
    }

    @Test
    void deletedOffsetsStopTheSourceUntilTheirLossIsAccepted() throws Exception {
        send(0, "a", "{}");
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a");
        }
        send(0, "b", "{}");
        send(0, "c", "{}");
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        try (Millrace millrace = following(data, source).start()) {
            eventually(
                    () -> assertThat(millrace.sources().get(0).error()).contains("offset 1 of partition 0", "rescan"));
            assertThatThrownBy(() -> millrace.view("clicks")
                            .after(After.HEAD.waitingUpTo(Duration.ofMillis(100)))
                            .get("c"))
                    .hasMessageContaining("records are lost");

            millrace.sourceControl("clicks").rescan();
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a", "c");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRestoredBackupGoesOnAfterItsLastRecords(Keep keep) throws Exception {
        send(0, "a", "{\"n\": 1}");
        send(0, "a", "{\"n\": 2}");
        send(1, "b", "{\"n\": 3}");
        List<Event> backup;
        try (Millrace millrace =
                following(data.resolve("old"), source.keep(keep)).start()) {
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a", "b");
            millrace.erasures().eraseStream("clicks/b");
            backup = millrace.log().events(Filter.streams("clicks/")).toList();
        }
        send(1, "c", "{\"n\": 4}");
        try (Millrace restored = Millrace.builder().data(data.resolve("new")).start()) {
            restored.restore(backup, List.of());
        }

        try (Millrace millrace =
                following(data.resolve("new"), source.keep(keep)).start()) {
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a", "c");
            assertThat(millrace.log().last("clicks/a").orElseThrow().version().value())
                    .isOne();
        }
    }

    @Test
    void anotherTopicIsNotReadFromTheOldOnesOffsets() throws Exception {
        send(0, "a", "{}");
        try (Millrace millrace = following(data, source).start()) {
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a");
        }
        admin.createTopics(List.of(new NewTopic(topic + "2", 1, (short) 1)))
                .all()
                .get();
        producer.send(new ProducerRecord<>(topic + "2", "b", "{}")).get();
        try (Millrace millrace = following(data, source.topic(topic + "2")).start()) {
            eventually(() -> assertThat(millrace.sources().get(0).error()).contains("not the one"));
            millrace.sourceControl("clicks").rescan();
            assertThat(documents(millrace, "clicks")).containsOnlyKeys("a", "b");
        }
    }

    @Test
    void settingsThatCannotWorkAreRefusedWithoutTheirValues() {
        assertThatThrownBy(following(data, source.topic("none-" + topic))::start)
                .hasMessageContaining("has no topic");
        assertThatThrownBy(() -> source.property("isolation.level", "read_uncommitted"))
                .hasMessageContaining("leave it out");
        assertThatThrownBy(following(data, source.property("security.protocol", "hunter2"))::start)
                .hasMessageContaining("security.protocol")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(following(
                        data,
                        source.property("security.protocol", "SSL")
                                .property(
                                        "ssl.truststore.location",
                                        data.resolve("none").toString())
                                .property("ssl.truststore.password", "hunter2"))::start)
                .hasMessageContaining("passwords of ssl.truststore")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(
                        following(
                                data,
                                source.property("security.protocol", "SASL_PLAINTEXT")
                                        .property("sasl.jaas.config", "hunter2"))::start)
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("hunter2");
    }

    private void send(int partition, String key, String value) throws Exception {
        producer.send(new ProducerRecord<>(topic, partition, key, value)).get();
    }
}
