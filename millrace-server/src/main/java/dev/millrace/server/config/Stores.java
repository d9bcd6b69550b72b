package dev.millrace.server.config;

import dev.millrace.Millrace;
import dev.millrace.elasticsearch.Elasticsearch;

/** Reads where the log, the documents and the search index are kept. */
final class Stores {
    private static final String FOUNDATIONDB = "foundationdb:";

    private Stores() {}

    static Millrace.Builder log(Millrace.Builder builder, Setting log) {
        return log.apply(address -> builder.log(withClusterFileResolved(address, log)));
    }

    static Millrace.Builder search(Millrace.Builder builder, Setting search) {
        if (!search.isMapping()) {
            return search.apply(builder::search);
        }
        Section section = search.section("url", "apiKey", "ca");
        Elasticsearch server = section.require("url").apply(Elasticsearch::at);
        server = section.with("apiKey", server, (plain, key) -> key.apply(plain::apiKey));
        server = section.with("ca", server, (plain, ca) -> ca.apply(file -> plain.ca(ca.resolve(file))));
        return builder.search(server);
    }

    private static String withClusterFileResolved(String address, Setting log) {
        return address.startsWith(FOUNDATIONDB) && !address.equals(FOUNDATIONDB)
                ? FOUNDATIONDB + log.resolve(address.substring(FOUNDATIONDB.length()))
                : address;
    }
}
