package dev.millrace.mongodb;

import static dev.millrace.testsupport.Failures.assertFails;
import static dev.millrace.testsupport.Failures.assertOutage;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Updates;
import dev.millrace.backend.Deployment;
import dev.millrace.backend.Opener;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.Service;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.FaultProxy;
import dev.millrace.testsupport.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MongoFailuresTest {
    private final String address = Servers.MONGODB.address();
    private final Deployment deployment = Deployments.fresh(Path.of("unused"));

    @Test
    void aWrongPasswordOrAddressGivesOneLineThatNamesTheSetting() {
        for (String password : List.of("hunter2", "hunter2%zz@")) {
            assertFails(
                            Code.INVALID_CONFIGURATION,
                            () -> open(address.replaceFirst("://([^@/]*@)?", "://nobody:" + password + "@")))
                    .startsWith("documents: ")
                    .doesNotContain("hunter2")
                    .hasLineCount(1);
        }
    }

    @Test
    void aBadOptionOrDatabaseIsNotBlamedOnThePassword() {
        assertFails(Code.INVALID_CONFIGURATION, () -> open(with(address, "timeoutMS=soon")))
                .contains("an option")
                .doesNotContain("password");
        try (MongoClient client = MongoClients.create(address)) {
            assertFails(
                            Code.INVALID_CONFIGURATION,
                            () -> MongoDb.documents(client, "admin").open(deployment))
                    .contains("admin", "name another");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CUT", "FREEZE"})
    void callsFailWhileTheServerIsAwayAndWorkAgainAfterwards(FaultProxy.Mode fault) {
        try (FaultProxy proxy = FaultProxy.before(address)) {
            String impatient = with(proxy.reroute(address), "directConnection=true&timeoutMS=2000");
            try (DocumentStore store = await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> open(impatient), Objects::nonNull)) {
                proxy.set(fault);
                assertOutage(
                                Code.UNAVAILABLE,
                                Service.DOCUMENTS,
                                () -> store.catalog().get("a"))
                        .startsWith("documents: MongoDB at 127.0.0.1")
                        .hasLineCount(1);

                proxy.set(FaultProxy.Mode.PASS);
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .until(() -> store.catalog().get("a").isEmpty());
            }
        }
    }

    @Test
    void aServerThatHasNoChangeStreamsIsRefusedWithTheCommandsThatGiveItThem() {
        try (MongoClient admin = MongoClients.create(address)) {
            admin.getDatabase("admin").runCommand(BsonDocument.parse("""
                    {configureFailPoint: "failCommand", mode: {times: 1},
                     data: {failCommands: ["aggregate"], errorCode: 40573, appName: "%s"}}
                    """.formatted(deployment.name())));
        }

        assertFails(Code.INVALID_CONFIGURATION, () -> open(with(address, "appName=" + deployment.name())))
                .contains("mongod --replSet", "rs.initiate()");
    }

    @Test
    void aNewerFormatIsRefused() {
        try (MongoClient client = MongoClients.create(address)) {
            Opener<DocumentStore> opener = MongoDb.documents(client, "millrace");
            opener.open(deployment).close();
            client.getDatabase("millrace")
                    .getCollection("millrace.names")
                    .updateOne(Filters.eq("millrace." + deployment.name()), Updates.set("format", 3));

            assertFails(Code.NEWER_FORMAT, () -> opener.open(deployment));
        }
    }

    private DocumentStore open(String url) {
        return new MongoDocumentsBackend().at(url).open(deployment);
    }

    private static String with(String url, String options) {
        return url + (url.contains("?") ? "&" : "?") + options;
    }
}
