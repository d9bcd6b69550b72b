package dev.millrace.aws;

import dev.millrace.cluster.Discovery;
import dev.millrace.failure.Code;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.autoscaling.AutoScalingClient;
import software.amazon.awssdk.services.autoscaling.model.AutoScalingInstanceDetails;
import software.amazon.awssdk.services.autoscaling.model.Instance;
import software.amazon.awssdk.services.ec2.Ec2Client;

/** Finds the instances of this instance's Auto Scaling group, afresh each time. */
record AutoScalingDiscovery(OwnInstance self, AutoScalingClient autoScaling, Ec2Client ec2) implements Discovery {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** The most values that EC2 takes in one filter. */
    private static final int IDS_PER_CALL = 200;

    AutoScalingDiscovery(OwnInstance self) {
        this(self, client(AutoScalingClient.builder(), self), client(Ec2Client.builder(), self));
    }

    @Override
    public String ownHost() {
        return self.privateAddress();
    }

    @Override
    public List<String> hosts() {
        try {
            List<String> ids = instancesOf(ownGroup());
            var hosts = new ArrayList<String>();
            for (int from = 0; from < ids.size(); from += IDS_PER_CALL) {
                hosts.addAll(addressesOf(ids.subList(from, Math.min(from + IDS_PER_CALL, ids.size()))));
            }
            return hosts;
        } catch (SdkException e) {
            throw Code.UNAVAILABLE.failure(
                    "cluster.aws cannot list this instance's Auto Scaling group (" + e.getMessage()
                            + "); its role needs autoscaling:DescribeAutoScalingInstances, autoscaling:DescribeAutoScalingGroups and ec2:DescribeInstances",
                    e);
        }
    }

    @Override
    public void close() {
        try (ec2) {
            autoScaling.close();
        }
    }

    private String ownGroup() {
        return autoScaling
                .describeAutoScalingInstancesPaginator(request -> request.instanceIds(self.id()))
                .autoScalingInstances()
                .stream()
                .map(AutoScalingInstanceDetails::autoScalingGroupName)
                .findFirst()
                .orElseThrow(() -> Code.INVALID_CONFIGURATION.failure("the instance " + self.id()
                        + " is in no Auto Scaling group; attach it to one, or use cluster.seeds"));
    }

    private List<String> instancesOf(String group) {
        return autoScaling
                .describeAutoScalingGroupsPaginator(request -> request.autoScalingGroupNames(group))
                .autoScalingGroups()
                .stream()
                .flatMap(found -> found.instances().stream())
                .filter(AutoScalingDiscovery::mayRunAMember)
                .map(Instance::instanceId)
                .toList();
    }

    /** Under a launch hook an instance is pending until its member is ready, so those in service would not suffice. */
    private static boolean mayRunAMember(Instance instance) {
        String state = String.valueOf(instance.lifecycleStateAsString());
        return state.equals("InService") || state.startsWith("Pending");
    }

    /** A filter skips an id that EC2 does not know yet, where a list of ids would fail the call. */
    private List<String> addressesOf(List<String> ids) {
        return ec2
                .describeInstancesPaginator(request ->
                        request.filters(filter -> filter.name("instance-id").values(ids)))
                .reservations()
                .stream()
                .flatMap(reservation -> reservation.instances().stream())
                .flatMap(instance -> Stream.ofNullable(instance.privateIpAddress()))
                .toList();
    }

    private static <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C client(
            B builder, OwnInstance self) {
        return builder.region(self.region())
                // A client closes its provider, so it must not be the one that the application shares.
                .credentialsProvider(DefaultCredentialsProvider.builder().build())
                .httpClientBuilder(UrlConnectionHttpClient.builder().socketTimeout(PATIENCE))
                .overrideConfiguration(override -> override.apiCallTimeout(PATIENCE))
                .build();
    }
}
