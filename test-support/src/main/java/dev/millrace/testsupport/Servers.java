package dev.millrace.testsupport;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.net.URI;

/** The real servers that {@code scripts/servers} starts. A test that asks for one that is not there is skipped. */
public enum Servers {
    POSTGRES,
    MONGODB,
    ELASTICSEARCH,
    OPENSEARCH,
    KAFKA,
    FOUNDATIONDB;

    /** Returns the server's address as {@code millrace.yaml} takes it, or skips the test. */
    public String address() {
        String variable = "MILLRACE_TEST_" + name();
        String address = System.getenv().getOrDefault(variable, "");
        assumeTrue(!address.isEmpty(), variable + " is not set");
        return address;
    }

    /** Returns PostgreSQL's address as JDBC takes it, or skips the test. */
    public static String postgresJdbcUrl() {
        URI address = URI.create(POSTGRES.address());
        return "jdbc:postgresql://" + address.getHost() + ":" + address.getPort() + address.getRawPath() + "?user="
                + address.getRawUserInfo().replaceFirst(":", "&password=");
    }
}
