package dev.millrace.postgres;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class PostgresAddressTest {
    @Test
    void everyPartIsDecoded() {
        PGSimpleDataSource source =
                source("postgres://a%40b:p%2F+%25:@w@db_1.example:6543/my%20db?sslmode=require&application_name=x");

        assertThat(List.of(
                        source.getUser(),
                        source.getPassword(),
                        source.getDatabaseName(),
                        source.getSslMode(),
                        source.getApplicationName()))
                .containsExactly("a@b", "p/+%:@w", "my db", "require", "x");
        assertThat(source.getServerNames()).containsExactly("db_1.example");
        assertThat(source.getPortNumbers()).containsExactly(6543);
    }

    @Test
    void ofSeveralHostsThePrimaryIsUsed() {
        PGSimpleDataSource source = source("postgresql://ada@[::1]:5433,second");

        assertThat(source.getServerNames()).containsExactly("[::1]", "second");
        assertThat(source.getPortNumbers()).containsExactly(5433, 5432);
        assertThat(source.getTargetServerType()).isEqualTo("primary");
        assertThat(source.getDatabaseName()).isEqualTo("ada");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://u:se/cret@h/db", "postgresql://u:12/cret@h", "postgresql://u:secret%@h/db",
                        "postgresql://u:12?cret@h/db",
                "postgresql://u:12?cret=@h/db", "postgresql://u:secret@/db", "postgresql://u:secret@h:99999/db",
                        "postgresql://u:secret@h/db?sslmod=require"
            })
    void aBadAddressIsRefusedWithoutItsPassword(String address) {
        assertFails(Code.INVALID_CONFIGURATION, () -> source(address))
                .startsWith("log: ")
                .doesNotContain("cret");
    }

    private static PGSimpleDataSource source(String address) {
        return new PostgresAddress("log", address).source();
    }
}
