package dev.millrace.spring;

import com.hazelcast.config.Config;

/**
 * A bean of this type changes Hazelcast's configuration, after {@code millrace.hazelcast.config} has been read. The
 * network settings and whatever Millrace's promises rest on are then set over the result.
 */
@FunctionalInterface
public interface HazelcastCustomizer {
    void customize(Config config);
}
