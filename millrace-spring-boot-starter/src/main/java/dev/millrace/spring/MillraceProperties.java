package dev.millrace.spring;

import dev.millrace.query.Field;
import dev.millrace.source.Keep;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.core.io.Resource;

/**
 * The {@code millrace.*} properties. An unknown one stops the start.
 *
 * @param name Name of the deployment. Deployments with different names can share servers.
 * @param site Name of this site. Sites share the log and the collections, and each keeps its own views.
 * @param memory How much the grid may hold on this member: a share of the heap, or a size such as 2GiB.
 * @param queryTimeout How long a query may work on rows. A bare number counts seconds.
 * @param data Directory of the embedded parts.
 * @param log Where events are kept: embedded, a postgresql:// or foundationdb: address, or datasource[:BEAN] for the
 *     application's own pool.
 * @param documents Where documents are kept: embedded, a mongodb:// or postgresql:// address, or datasource[:BEAN] or
 *     mongo-client:DATABASE for the application's own pool or client. By default embedded, but beside a shared log
 *     consumers run only if it is set.
 * @param search The search index.
 * @param cluster The cluster. Leave it out for one machine.
 * @param hazelcast Hazelcast's own configuration.
 * @param sources PostgreSQL tables to follow, by name.
 * @param collections Collections of JSON documents, by name.
 * @param retention Limits on the history of streams. By default the log keeps everything.
 * @param erasure Erasures.
 * @param client The server to call. With this the application is its client, and runs no engine.
 */
@ConfigurationProperties(prefix = "millrace", ignoreUnknownFields = false)
public record MillraceProperties(
        @DefaultValue("millrace") String name,
        @DefaultValue("main") String site,
        @DefaultValue(DEFAULT_DATA) String data,
        @DefaultValue("embedded") String log,
        @Nullable String documents,
        @DefaultValue SearchProperties search,
        @DefaultValue("50%") String memory,

        @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("30s")
        Duration queryTimeout,

        @Nullable ClusterProperties cluster,
        @DefaultValue HazelcastProperties hazelcast,
        @DefaultValue Map<String, SourceProperties> sources,
        @DefaultValue Map<String, CollectionProperties> collections,
        @DefaultValue List<RetentionProperties> retention,
        @DefaultValue ErasureProperties erasure,
        @Nullable ClientProperties client) {
    static final String DEFAULT_DATA = "millrace-data";

    /** Leaves the addresses out, since they may hold passwords. */
    @Override
    public String toString() {
        return "the properties of " + name + " at " + site;
    }

    /**
     * The search index.
     *
     * @param url Either embedded, or the URL of Elasticsearch or OpenSearch.
     * @param apiKey API key to sign in with.
     * @param ca PEM file of the certificates to trust.
     */
    public record SearchProperties(
            @DefaultValue("embedded") String url,
            @Nullable String apiKey,
            @Nullable String ca) {
        /** Lets {@code millrace.search} itself be the URL, as in {@code millrace.yaml}. */
        public static SearchProperties valueOf(String url) {
            return new SearchProperties(url, null, null);
        }

        @Override
        public String toString() {
            return "the properties of the search index";
        }
    }

    /**
     * The cluster.
     *
     * @param host Address to bind, on a private network. By default loopback, or with discovery the machine's own.
     * @param port Port to bind.
     * @param advertise HOST:PORT at which other members reach this one, if that is not what it binds.
     * @param secret What members prove to each other. By default one is made and kept in the document store.
     * @param seeds Addresses of other members.
     * @param aws Whether to find the members in this instance's Auto Scaling group.
     * @param kubernetes Finding the members in Kubernetes.
     */
    public record ClusterProperties(
            @Nullable String host,
            @DefaultValue("25551") int port,
            @Nullable String advertise,
            @Nullable String secret,
            @DefaultValue List<String> seeds,
            boolean aws,
            @Nullable KubernetesProperties kubernetes) {
        @Override
        public String toString() {
            return "the properties of the cluster";
        }
    }

    /**
     * Finding the members in Kubernetes.
     *
     * @param service Name of the service whose endpoints are the members.
     */
    public record KubernetesProperties(String service) {}

    /**
     * Hazelcast's own configuration.
     *
     * @param config Hazelcast XML or YAML file to start from.
     */
    public record HazelcastProperties(@Nullable Resource config) {}

    /**
     * One collection.
     *
     * @param ttl How long an entry lives unless its put says otherwise. By default for ever.
     * @param fields Type of each field that queries can name.
     * @param indexes Fields that get an index.
     * @param cache Whether the grid holds the entries: auto, all, none, or how many.
     */
    public record CollectionProperties(
            @Nullable Duration ttl,
            @DefaultValue Map<String, Field.Type> fields,
            @DefaultValue List<String> indexes,
            @DefaultValue("auto") String cache) {}

    /**
     * One limit on the history of some streams.
     *
     * @param streams Prefix of their ids.
     * @param maxAge How long an event is kept. A bare number counts days.
     * @param maxCount How many events each stream keeps.
     */
    public record RetentionProperties(
            @Nullable String streams,
            @DurationUnit(ChronoUnit.DAYS) @Nullable Duration maxAge,
            @Nullable Long maxCount) {}

    /**
     * Erasures.
     *
     * @param purgeEvery How long an erasure waits for a purge, unless one is asked for. A bare number counts hours.
     */
    public record ErasureProperties(
            @DurationUnit(ChronoUnit.HOURS) @DefaultValue("24h")
            Duration purgeEvery) {}

    /**
     * One PostgreSQL table to follow.
     *
     * @param from A postgresql:// address, or datasource[:BEAN] for the application's own database.
     * @param table The table, or schema.table. By default the source's name.
     * @param include Paths of related tables to nest in each row, such as album.artist.
     * @param omit Columns to leave out.
     * @param where SQL condition that a row must meet.
     * @param zone Time zone in which timestamps without one are read.
     * @param keep Which of a row's events stay in the log.
     */
    public record SourceProperties(
            @DefaultValue("datasource") String from,
            @Nullable String table,
            @DefaultValue List<String> include,
            @DefaultValue List<String> omit,
            @Nullable String where,
            @Nullable String zone,
            @DefaultValue("last") Keep keep) {
        @Override
        public String toString() {
            return "the properties of a source";
        }
    }

    /**
     * How the client calls a server.
     * @param url Addresses of the server's members.
     * @param token One of the server's tokens.
     * @param ca PEM file of the certificates to trust.
     * @param timeout How long one call may take, with all its retries. A bare number counts seconds.
     * @param retryFor How long a call is repeated while no member can answer it. A bare number counts seconds.
     * @param failoverAfter How late an answer may be before the member is asked whether it lives. A bare number counts seconds.
     */
    public record ClientProperties(
            @DefaultValue List<String> url,
            @Nullable String token,
            @Nullable String ca,

            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("60s")
            Duration timeout,

            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("30s")
            Duration retryFor,

            @DurationUnit(ChronoUnit.SECONDS) @DefaultValue("5s")
            Duration failoverAfter) {
        @Override
        public String toString() {
            return "the properties of the client";
        }
    }
}
