package dev.millrace.aws;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.cluster.Cluster;
import dev.millrace.cluster.Discovery;
import dev.millrace.cluster.Member;
import dev.millrace.failure.Code;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.sts.StsClient;

/** Runs the real SDK. Its system properties outrank the environment, and tie all that it does to the stand-in. */
class AutoScalingDiscoveryTest {
    private AwsStandIn aws;
    private Map<String, String> pins;

    @BeforeEach
    void pinTheSdkToLoopback(@TempDir Path directory) throws IOException {
        aws = new AwsStandIn();
        String nothing = Files.createFile(directory.resolve("empty")).toString();
        pins = Map.of(
                "aws.ec2MetadataServiceEndpoint",
                aws.url(),
                "aws.endpointUrlAutoScaling",
                aws.url(),
                "aws.endpointUrlEc2",
                aws.url(),
                "aws.region",
                "us-east-2",
                "aws.defaultsMode",
                "standard",
                "aws.accessKeyId",
                "made-up",
                "aws.secretAccessKey",
                "made-up",
                "aws.configFile",
                nothing,
                "aws.sharedCredentialsFile",
                nothing,
                "http.nonProxyHosts",
                "127.*");
        pins.forEach(System::setProperty);

        // Should the SDK ever ignore a pin, the test ends here, before the first call.
        assertThat(OwnInstance.service()).hasToString(aws.url());
        try (Ec2Client ec2 =
                        Ec2Client.builder().region(Region.of(AwsStandIn.REGION)).build();
                AutoScalingClient autoScaling = AutoScalingClient.builder()
                        .region(Region.of(AwsStandIn.REGION))
                        .build()) {
            assertThat(ec2.serviceClientConfiguration().endpointOverride()).contains(URI.create(aws.url()));
            assertThat(autoScaling.serviceClientConfiguration().endpointOverride())
                    .contains(URI.create(aws.url()));
        }
    }

    @AfterEach
    void unpin() {
        aws.close();
        pins.keySet().forEach(System::clearProperty);
    }

    @Test
    void itFindsTheOwnGroupsRunningAndPendingInstancesAfreshEachTime() {
        aws.self = aws.add("i-1", "web", "Pending:Wait", "127.0.0.1");
        aws.add("i-2", "web", "InService", "127.0.0.2");
        aws.add("i-3", "web", "Terminating", "127.0.0.3");
        aws.add("i-4", "web", "SomeLaterState", "127.0.0.4");
        aws.add("i-5", "other", "InService", "127.0.0.5");
        aws.add("i-6", "web", "Pending", null);

        try (Discovery discovery = new AwsProvider().open()) {
            assertThat(discovery.ownHost()).isEqualTo("127.0.0.1");
            assertThat(discovery.hosts()).containsExactly("127.0.0.1", "127.0.0.2");
            aws.add("i-7", "web", "InService", "127.0.0.7");
            assertThat(discovery.hosts()).containsExactly("127.0.0.1", "127.0.0.2", "127.0.0.7");
        }
    }

    @Test
    void aGroupWithNoRunningInstanceDoesNotListTheWholeAccount() {
        aws.self = aws.add("i-1", "web", "Standby", "127.0.0.1");

        try (Discovery discovery = new AwsProvider().open()) {
            assertThat(discovery.hosts()).isEmpty();
        }
        assertThat(aws.actions).doesNotContain("DescribeInstances");
    }

    @Test
    void aGroupLargerThanOneFilterIsListedInParts() {
        IntStream.range(0, 200).forEach(i -> aws.add("i-new" + i, "web", "Pending", null));
        aws.self = aws.add("i-1", "web", "InService", "127.0.0.1");

        try (Discovery discovery = new AwsProvider().open()) {
            assertThat(discovery.hosts()).containsExactly("127.0.0.1");
        }
    }

    @Test
    void aThrottledMetadataServiceIsAskedAgain() {
        aws.self = aws.add("i-1", "web", "InService", "127.0.0.1");
        aws.throttled.set(2);

        assertThat(OwnInstance.read().id()).isEqualTo("i-1");
    }

    @Test
    void aRoleIsTakenByWebIdentity(@TempDir Path directory) throws IOException {
        aws.self = aws.add("i-1", "web", "InService", "127.0.0.1");
        Map<String, String> identity = Map.of(
                "aws.endpointUrlSts", aws.url(),
                "aws.roleArn", "arn:aws:iam::123456789012:role/web",
                "aws.webIdentityTokenFile",
                        Files.writeString(directory.resolve("token"), "the-pod").toString());
        assumeTrue(System.getenv("AWS_ACCESS_KEY_ID") == null, "a key in the environment outranks a web identity");
        identity.forEach(System::setProperty);
        System.clearProperty("aws.accessKeyId");
        try (StsClient sts = StsClient.create();
                Discovery discovery = new AwsProvider().open()) {
            assertThat(sts.serviceClientConfiguration().endpointOverride()).contains(URI.create(aws.url()));

            assertThat(discovery.hosts()).containsExactly("127.0.0.1");
            assertThat(aws.signatures).isNotEmpty().allMatch(signature -> signature.contains("key-for-the-pod/"));
        } finally {
            identity.keySet().forEach(System::clearProperty);
        }
    }

    @Test
    void aMemberThatCannotFindItsGroupDoesNotStart() {
        Cluster.Builder member = Cluster.builder().aws();
        assertFails(Code.UNAVAILABLE, member::start).contains("metadata", "hop limit");

        aws.self = aws.add("i-1", null, null, "127.0.0.1");
        assertFails(Code.INVALID_CONFIGURATION, member::start).contains("i-1 is in no Auto Scaling group");

        aws.deniesAccess = true;
        assertFails(Code.UNAVAILABLE, member::start)
                .contains("not authorized", "autoscaling:DescribeAutoScalingInstances");
    }

    @Test
    void twoInstancesOfAGroupFormOneCluster() throws IOException {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "needs a second loopback address");
        int port = Ports.free();
        Cluster.Builder member =
                Cluster.builder().name(Deployments.freshName()).port(port).aws();

        aws.self = aws.add("i-1", "web", "InService", "127.0.0.1");
        try (Cluster first = member.start()) {
            aws.self = aws.add("i-2", "web", "Pending:Wait", "127.0.0.2");
            try (Cluster second = member.start()) {
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> first.members().equals(second.members()));
                assertThat(first.members())
                        .extracting(Member::address)
                        .containsExactly("127.0.0.1:" + port, "127.0.0.2:" + port);
            }
        }
    }
}
