package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastInstance;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.log.Expected;
import dev.millrace.spring.Contexts.Noted;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Ports;
import dev.millrace.testsupport.Servers;
import dev.millrace.view.After;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertiesTest {
    private static final View<Noted> NOTES = View.of("notes", Noted.class).latest();

    @TempDir
    Path data;

    @Test
    void itRunsEmbeddedAndKeepsItsDataAcrossContexts() {
        Contexts.in(data)
                .run(context ->
                        context.getBean(Millrace.class).log().append("note", Expected.none(), new Noted("kept")));
        Contexts.in(data, "millrace.search=embedded")
                .run(context -> assertThat(context.getBean(Millrace.class).log().last("note"))
                        .isPresent());
    }

    @Test
    void aCollectionCanBeDeclaredByProperties() {
        String requests = "millrace.collections.requests.";
        Contexts.in(
                        data,
                        requests + "ttl=24h",
                        requests + "fields.tenantId=keyword",
                        requests + "fields.a.b=number",
                        requests + "indexes=tenantId")
                .run(context -> {
                    Millrace millrace = context.getBean(Millrace.class).awaitReady(Contexts.PATIENCE);
                    assertThat(millrace.collection("requests")
                                    .put("r", Json.EMPTY_OBJECT)
                                    .expiresAt())
                            .isNotNull();
                    assertThat(millrace.sql(
                                            "EXPLAIN SELECT a.b FROM requests WHERE tenantId = 't'",
                                            List.of(),
                                            After.ANY)
                                    .rows()
                                    .get(0))
                            .containsExactly("index lookup in requests on tenantId");
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            millrace.nme=shop                         | millrace.nme
            millrace.log=datasource                   | application's DataSource
            millrace.documents=mongo-client           | mongo-client:DATABASE
            millrace.search.api-key=secret            | search: the setting
            millrace.query-timeout=0                  | time limit of queries
            millrace.cluster.port=0                   | cluster.port
            millrace.cluster.secret=short             | cluster.secret is too short
            millrace.hazelcast.config=classpath:none  | millrace.hazelcast.config
            millrace.collections.c.indexes=a          | millrace.collections.c.indexes
            millrace.collections.c.cache=some         | millrace.collections.c.cache
            """)
    void aWrongPropertyStopsTheStartByName(String property, String mention) {
        Contexts.in(data, property)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining(mention));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h.yaml | 'hazelcast: {map: {mine: {backup-count: 3}}}'
            h.xml  | <hazelcast xmlns="http://www.hazelcast.com/schema/config"><map name="mine"><backup-count>3</backup-count></map></hazelcast>
            """)
    void hazelcastStartsFromAFileThatBeansThenChange(String name, String content) throws IOException {
        Path file = Files.writeString(data.resolve(name), content);
        Contexts.in(data.resolve("data"), "millrace.hazelcast.config=" + file.toUri(), "millrace.name=shop")
                .withBean(
                        HazelcastCustomizer.class,
                        () -> config -> config.getMapConfig("mine").setMaxIdleSeconds(7))
                .withBean(MillraceCustomizer.class, () -> builder -> builder.site("eu"))
                .run(context -> {
                    Config config = context.getBean(Millrace.class)
                            .cluster()
                            .unwrap(HazelcastInstance.class)
                            .getConfig();
                    assertThat(config.getMapConfig("mine").getBackupCount()).isEqualTo(3);
                    assertThat(config.getMapConfig("mine").getMaxIdleSeconds()).isEqualTo(7);
                    assertThat(config.getClusterName()).isEqualTo("shop.eu");
                });
    }

    @Test
    void theApplicationsOwnPoolServesAClusterAndStaysOpen() {
        int port = Ports.free();
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl(Servers.postgresJdbcUrl());
            Contexts.in(
                            data,
                            "millrace.name=" + Deployments.freshName(),
                            "millrace.log=datasource",
                            "millrace.documents=datasource:pool",
                            "millrace.cluster.port=" + port,
                            "millrace.cluster.seeds=127.0.0.1")
                    .withBean("pool", HikariDataSource.class, () -> pool)
                    .withBean(View.class, () -> NOTES)
                    .run(context -> {
                        Millrace millrace = context.getBean(Millrace.class);
                        assertThat(Contexts.writeAndRead(millrace, NOTES, "one"))
                                .contains(new Noted("one"));
                        assertThat(millrace.cluster().self().address()).isEqualTo("127.0.0.1:" + port);
                        millrace.close();
                        assertThat(pool.isRunning()).isTrue();
                    });
        }
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void theApplicationsOwnMongoClientHoldsTheDocuments() {
        String address = Servers.MONGODB.address();
        String name = Deployments.freshName();
        Contexts.in(
                        data,
                        "millrace.name=" + name,
                        "millrace.documents=mongo-client:" + name,
                        "millrace.collections.drafts.cache=10")
                .withBean(MongoClient.class, () -> MongoClients.create(address))
                .run(context -> {
                    Millrace millrace = context.getBean(Millrace.class);
                    millrace.collection("drafts").put("d", Json.EMPTY_OBJECT);
                    millrace.close();
                    var database = context.getBean(MongoClient.class).getDatabase(name);
                    assertThat(database.getCollection(name + "_drafts").countDocuments())
                            .isOne();
                    database.drop();
                });
    }

    @Test
    void thePropertiesAreDescribedForIdes() throws IOException {
        Path metadata = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
        assertThat(Files.readString(metadata))
                .contains("millrace.cluster.kubernetes.service", "Name of the deployment");
    }
}
