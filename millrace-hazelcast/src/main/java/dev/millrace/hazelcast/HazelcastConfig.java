package dev.millrace.hazelcast;

import com.hazelcast.config.AdvancedNetworkConfig;
import com.hazelcast.config.AttributeConfig;
import com.hazelcast.config.Config;
import com.hazelcast.config.ConfigAccessor;
import com.hazelcast.config.ConfigPatternMatcher;
import com.hazelcast.config.ExecutorConfig;
import com.hazelcast.config.InMemoryFormat;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.KubernetesConfig;
import com.hazelcast.config.MapConfig;
import com.hazelcast.config.MergePolicyConfig;
import com.hazelcast.config.MetadataPolicy;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.config.ServerSocketEndpointConfig;
import com.hazelcast.config.ServiceConfig;
import com.hazelcast.config.SocketInterceptorConfig;
import com.hazelcast.spi.impl.executionservice.ExecutionService;
import com.hazelcast.spi.merge.DiscardMergePolicy;
import dev.millrace.cluster.Partitions;
import dev.millrace.hazelcast.request.MemberService;
import dev.millrace.hazelcast.request.MessageSerializer;
import dev.millrace.hazelcast.storage.FieldExtractor;
import dev.millrace.hazelcast.storage.LocalMaps;
import dev.millrace.spi.cluster.ClusterSettings;
import java.util.Map;

/** Builds Hazelcast's configuration: the application's, overridden by the settings that Millrace's guarantees need. */
final class HazelcastConfig {
    /** An application may set these otherwise. */
    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            Map.entry("hazelcast.heartbeat.interval.seconds", "1"),
            Map.entry("hazelcast.max.no.heartbeat.seconds", "7"),
            Map.entry("hazelcast.merge.first.run.delay.seconds", "3"),
            Map.entry("hazelcast.merge.next.run.delay.seconds", "3"),
            Map.entry("hazelcast.wait.seconds.before.join", "0"),
            Map.entry("hazelcast.max.join.seconds", "20"),
            Map.entry("hazelcast.max.join.merge.target.seconds", "10"),
            Map.entry("hazelcast.mastership.claim.timeout.seconds", "10"),
            Map.entry("hazelcast.member.list.publish.interval.seconds", "5"),
            Map.entry("hazelcast.partition.table.send.interval", "5"),
            Map.entry("hazelcast.graceful.shutdown.max.wait", "60"),
            Map.entry("hazelcast.invocation.retry.pause.millis", "50"),
            Map.entry("hazelcast.health.monitoring.level", "OFF"),
            Map.entry("hazelcast.slow.operation.detector.enabled", "false"),
            Map.entry("hazelcast.logging.type", "none"),
            Map.entry("hazelcast.logging.details.enabled", "false"));

    private static final Map<String, String> ENFORCED = Map.of(
            "hazelcast.phone.home.enabled", "false",
            "hazelcast.discovery.enabled", "false",
            "hazelcast.shutdownhook.enabled", "false",
            // Otherwise outgoing connections bind the advertised address, which may be another machine's.
            "hazelcast.socket.client.bind", "false",
            "hazelcast.partition.count", Integer.toString(Partitions.COUNT),
            "hazelcast.index.copy.behavior", "COPY_ON_READ");

    /** Unbounded, an attempt made during a split could outlast its healing by a minute. */
    private static final int CONNECT_SECONDS = 2;

    /** Each holds a thread, so there are enough that silent callers do not keep the members waiting. */
    private static final int HANDSHAKES = 256;

    private HazelcastConfig() {}

    static Config of(ClusterSettings settings, MemberService service) {
        var config = new Config();
        config.getMetricsConfig().setEnabled(false);
        for (ClusterSettings.Customizer<?> customizer : settings.customizers()) {
            config = customizer.applyTo(Config.class, config);
        }
        if (settings.join() instanceof ClusterSettings.Alone) {
            // A single member needs no heartbeat each second, and no warning after a long pause.
            config.getProperties().putIfAbsent("hazelcast.heartbeat.interval.seconds", "60");
            config.getProperties().putIfAbsent("hazelcast.max.no.heartbeat.seconds", "86400");
        } else if (!(settings.join() instanceof ClusterSettings.Seeds)) {
            // Each search for the other side of a split calls a cloud's API.
            config.getProperties().putIfAbsent("hazelcast.merge.next.run.delay.seconds", "6");
        }
        DEFAULTS.forEach(config.getProperties()::putIfAbsent);
        ENFORCED.forEach(config::setProperty);
        config.setClusterName(settings.name()).setLiteMember(false);
        config.getUserCodeDeploymentConfig().setEnabled(false);
        config.getJetConfig().setResourceUploadEnabled(false);
        config.getManagementCenterConfig().setScriptingEnabled(false).setConsoleEnabled(false);
        setNetwork(config, settings);
        MessageSerializer.register(config.getSerializationConfig());
        setMaps(config);
        ConfigAccessor.getServicesConfig(config)
                .addServiceConfig(new ServiceConfig()
                        .setEnabled(true)
                        .setName(MemberService.NAME)
                        .setImplementation(service));
        return config;
    }

    /** With only a member endpoint, Hazelcast speaks neither its clients' protocol nor REST nor memcache. */
    private static void setNetwork(Config config, ClusterSettings settings) {
        var join = new JoinConfig();
        join.getMulticastConfig().setEnabled(false);
        join.getAutoDetectionConfig().setEnabled(false);
        join.getTcpIpConfig().setConnectionTimeoutSeconds(CONNECT_SECONDS);
        if (settings.join() instanceof ClusterSettings.Kubernetes kubernetes) {
            JoinConfig given =
                    ConfigAccessor.getActiveMemberNetworkConfig(config).getJoin();
            var plugIn = new KubernetesConfig(given.getKubernetesConfig());
            plugIn.getProperties().putIfAbsent("expose-externally", "false");
            plugIn.setEnabled(true)
                    .setProperty("service-name", kubernetes.service())
                    .setProperty("service-port", Integer.toString(settings.port()));
            join.setKubernetesConfig(plugIn);
        }
        var endpoint = new ServerSocketEndpointConfig().setPort(settings.port()).setPortAutoIncrement(false);
        endpoint.setSocketConnectTimeoutSeconds(CONNECT_SECONDS);
        endpoint.setSocketInterceptorConfig(new SocketInterceptorConfig().setEnabled(true));
        config.addExecutorConfig(new ExecutorConfig(ExecutionService.IO_EXECUTOR, HANDSHAKES));
        config.setNetworkConfig(new NetworkConfig());
        config.setAdvancedNetworkConfig(
                new AdvancedNetworkConfig().setEnabled(true).setJoin(join).setMemberEndpointConfig(endpoint));
    }

    private static void setMaps(Config config) {
        String pattern = LocalMaps.PREFIX + "*";
        config.getMapConfigs().keySet().removeIf(name -> name.startsWith(LocalMaps.PREFIX));
        ConfigPatternMatcher others = config.getConfigPatternMatcher();
        config.setConfigPatternMatcher((patterns, name) -> {
            for (String candidate : patterns) {
                if (candidate.equals(pattern) && name.startsWith(LocalMaps.PREFIX)) {
                    return pattern;
                }
            }
            return others.matches(patterns, name);
        });
        // An entry is already bytes; as an object, the map and its indexes share one copy of them.
        config.addMapConfig(new MapConfig(pattern)
                .setBackupCount(0)
                .setInMemoryFormat(InMemoryFormat.OBJECT)
                .setStatisticsEnabled(false)
                .setMetadataPolicy(MetadataPolicy.OFF)
                .setMergePolicyConfig(new MergePolicyConfig().setPolicy(DiscardMergePolicy.class.getName()))
                .addAttributeConfig(new AttributeConfig(FieldExtractor.ATTRIBUTE, FieldExtractor.class.getName())));
    }
}
