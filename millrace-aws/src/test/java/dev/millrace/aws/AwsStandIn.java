package dev.millrace.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Instance metadata, Auto Scaling, EC2 and STS on one loopback port. The metadata demands its token, and every listing
 * begins with an empty page and goes on one item at a time.
 */
final class AwsStandIn implements AutoCloseable {
    static final String REGION = "eu-west-1";

    private static final String TOKEN = "a-session-token";

    /** @param group null if it is in none; {@code address} null if EC2 does not know it yet */
    record Machine(String id, String group, String state, String address) {}

    final List<Machine> machines = new CopyOnWriteArrayList<>();
    final List<String> actions = new CopyOnWriteArrayList<>();
    final List<String> signatures = new CopyOnWriteArrayList<>();
    final AtomicInteger throttled = new AtomicInteger();
    volatile Machine self;
    volatile boolean deniesAccess;

    private final HttpServer server;

    AwsStandIn() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/latest/", this::metadata);
        server.createContext("/", this::api);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    Machine add(String id, String group, String state, String address) {
        var machine = new Machine(id, group, state, address);
        machines.add(machine);
        return machine;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void metadata(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String lifetime = exchange.getRequestHeaders().getFirst("x-aws-ec2-metadata-token-ttl-seconds");
        if (self == null) {
            reply(exchange, 403, "");
        } else if (throttled.getAndDecrement() > 0) {
            reply(exchange, 429, "");
        } else if (path.equals("/latest/api/token")
                && exchange.getRequestMethod().equals("PUT")
                && lifetime != null) {
            exchange.getResponseHeaders().add("x-aws-ec2-metadata-token-ttl-seconds", lifetime);
            reply(exchange, 200, TOKEN);
        } else if (!TOKEN.equals(exchange.getRequestHeaders().getFirst("x-aws-ec2-metadata-token"))) {
            reply(exchange, 401, "");
        } else {
            String item = Map.of("instance-id", self.id(), "local-ipv4", self.address(), "placement/region", REGION)
                    .get(path.replace("/latest/meta-data/", ""));
            reply(exchange, item == null ? 404 : 200, String.valueOf(item));
        }
    }

    private void api(HttpExchange exchange) throws IOException {
        Map<String, String> form = Stream.of(
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
        String action = form.get("Action");
        actions.add(action);
        if (action.equals("AssumeRoleWithWebIdentity")) {
            String credentials = tag("AccessKeyId", "key-for-" + form.get("WebIdentityToken"))
                    + tag("SecretAccessKey", "made-up")
                    + tag("SessionToken", "made-up")
                    + tag("Expiration", "2999-01-01T00:00:00Z");
            reply(
                    exchange,
                    200,
                    tag(
                            action + "Response",
                            tag(
                                    action + "Result",
                                    tag("Credentials", credentials)
                                            + tag(
                                                    "AssumedRoleUser",
                                                    tag(
                                                            "Arn",
                                                            "arn:aws:sts::123456789012:assumed-role/web/session")))));
            return;
        }
        signatures.add(exchange.getRequestHeaders().getFirst("Authorization"));
        if (deniesAccess
                || !exchange.getRequestHeaders().getFirst("Authorization").contains("/" + REGION + "/")) {
            reply(
                    exchange,
                    403,
                    tag("ErrorResponse", tag("Error", tag("Code", "AccessDenied") + tag("Message", "not authorized"))));
        } else if (action.equals("DescribeInstances")) {
            if (form.containsKey("Filter.1.Value.201")) {
                reply(exchange, 400, tag("Response", tag("Errors", tag("Error", tag("Code", "FilterLimitExceeded")))));
            } else {
                reply(
                        exchange,
                        200,
                        tag(action + "Response", page(form, "reservationSet", "nextToken", reservations(form))));
            }
        } else {
            String page = action.equals("DescribeAutoScalingGroups")
                    ? page(form, "AutoScalingGroups", "NextToken", groups(form))
                    : page(form, "AutoScalingInstances", "NextToken", memberships(form));
            reply(exchange, 200, tag(action + "Response", tag(action + "Result", page)));
        }
    }

    private List<String> memberships(Map<String, String> form) {
        return machines.stream()
                .filter(machine -> machine.group() != null && form.containsValue(machine.id()))
                .map(machine ->
                        tag("member", tag("InstanceId", machine.id()) + tag("AutoScalingGroupName", machine.group())))
                .toList();
    }

    private List<String> groups(Map<String, String> form) {
        String instances = machines.stream()
                .filter(machine -> form.get("AutoScalingGroupNames.member.1").equals(machine.group()))
                .map(machine -> tag("member", tag("InstanceId", machine.id()) + tag("LifecycleState", machine.state())))
                .collect(Collectors.joining());
        return List.of(tag("member", tag("Instances", instances)));
    }

    /** As in EC2, a call that names no instance lists them all. */
    private List<String> reservations(Map<String, String> form) {
        return machines.stream()
                .filter(machine -> machine.address() != null
                        && (!form.containsKey("Filter.1.Value.1") || form.containsValue(machine.id())))
                .map(machine -> tag(
                        "item",
                        tag(
                                "instancesSet",
                                tag(
                                        "item",
                                        tag("instanceId", machine.id()) + tag("privateIpAddress", machine.address())))))
                .toList();
    }

    private static String page(Map<String, String> form, String list, String token, List<String> items) {
        int page = Integer.parseInt(form.getOrDefault("NextToken", "0"));
        return tag(list, page == 0 ? "" : items.get(page - 1))
                + (page < items.size() ? tag(token, Integer.toString(page + 1)) : "");
    }

    private static String tag(String name, String content) {
        return "<" + name + ">" + content + "</" + name + ">";
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }
}
