package dev.millrace.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.internal.concurrent.Backoff;
import dev.millrace.internal.concurrent.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.regions.Region;

/** The EC2 instance on which this process runs. */
record OwnInstance(String id, String privateAddress, Region region) {
    private static final int PATIENCE_MILLIS = 2_000;
    private static final int ATTEMPTS = 5;
    private static final Backoff PAUSES = Backoff.ofMillis(200, 1_600);

    /** Asks the instance metadata service, which throttles and may be late on an instance that has just started. */
    static OwnInstance read() {
        for (int attempt = 1; ; attempt++) {
            try {
                String token = ask("PUT", "api/token", "X-aws-ec2-metadata-token-ttl-seconds", "60");
                return new OwnInstance(
                        item(token, "instance-id"),
                        item(token, "local-ipv4"),
                        Region.of(item(token, "placement/region")));
            } catch (IOException e) {
                if (attempt == ATTEMPTS) {
                    throw Code.UNAVAILABLE.failure(
                            "cluster.aws cannot read this instance's metadata (" + e.getMessage()
                                    + "); run on EC2, and in a container raise the metadata service's hop limit to 2",
                            e);
                }
            }
            new Signal().awaitChange(0, PAUSES.after(attempt - 1));
        }
    }

    /** Returns where the metadata service is, by the SDK's own setting. */
    static URI service() {
        return URI.create(SdkSystemSetting.AWS_EC2_METADATA_SERVICE_ENDPOINT.getStringValueOrThrow());
    }

    private static String item(String token, String name) throws IOException {
        return ask("GET", "meta-data/" + name, "X-aws-ec2-metadata-token", token);
    }

    private static String ask(String method, String path, String header, String value) throws IOException {
        // Through a proxy, the answers would describe the proxy's instance.
        var connection =
                (HttpURLConnection) service().resolve("/latest/" + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setConnectTimeout(PATIENCE_MILLIS);
        connection.setReadTimeout(PATIENCE_MILLIS);
        connection.setRequestMethod(method);
        connection.setRequestProperty(header, value);
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        } finally {
            connection.disconnect();
        }
    }
}
