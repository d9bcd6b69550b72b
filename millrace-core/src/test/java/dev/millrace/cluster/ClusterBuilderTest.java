package dev.millrace.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterBuilderTest {
    private final Cluster.Builder builder = Cluster.builder();

    @Test
    void seedsAndDiscoveryExcludeEachOther() {
        assertRefused(() -> builder.seeds("a").aws(), "only one of");
        assertRefused(() -> builder.kubernetes("s").seeds("a"), "only one of");
        assertRefused(() -> builder.aws().kubernetes("s"), "only one of");
        assertRefused(() -> builder.seeds("a").alone(), "only one of");
    }

    @Test
    void aBuilderIsImmutable() {
        assertThat(builder.alone().name("n").isAlone()).isTrue();
        assertThat(builder.seeds("a", "b_1:25552", "[::1]:1", "127.0.0.1").isAlone())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a:", "a:0", "a:65536", "a:b", "a b", "a,b", "http://a", "u@a", "::1", "127.0.0.*"})
    void aMalformedAddressIsRefusedByItsSetting(String address) {
        assertRefused(() -> builder.seeds(address), "cluster.seeds");
        assertRefused(() -> builder.advertise(address), "cluster.advertise");
    }

    @Test
    void otherBadSettingsAreRefusedByName() {
        assertRefused(() -> builder.port(0), "cluster.port");
        assertRefused(() -> builder.host(" "), "cluster.host");
        assertRefused(() -> builder.kubernetes(""), "cluster.kubernetes.service");
    }

    @Test
    void aMissingEngineIsNamed() {
        assertRefused(builder.alone()::start, "millrace-hazelcast");
    }

    private static void assertRefused(ThrowingCallable call, String words) {
        assertThatThrownBy(call)
                .hasFieldOrPropertyWithValue("code", Code.INVALID_CONFIGURATION)
                .hasMessageContaining(words);
    }
}
