package dev.millrace.postgres;

import static dev.millrace.testsupport.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.failure.Code;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @Test
    void libpqsOptionsAreUnderstood() {
        PGSimpleDataSource source =
                source("postgresql://db_1,db_2/?user=ada&dbname=shop&target_session_attrs=read-write"
                        + "&connect_timeout=3&keepalives=0&keepalives_idle=30&client_encoding=utf8&gssencmode=disable"
                        + "&load_balance_hosts=random&sslrootcert=system");

        assertThat(List.of(source.getUser(), source.getDatabaseName(), source.getGssEncMode(), source.getSslMode()))
                .containsExactly("ada", "shop", "disable", "verify-full");
        assertThat(source.getSslfactory()).endsWith("DefaultJavaSSLFactory");
        assertThat(source.getTargetServerType()).isEqualTo("primary");
        assertThat(source.getConnectTimeout()).isEqualTo(3);
        assertThat(source.getTcpKeepAlive()).isFalse();
        assertThat(source.getLoadBalanceHosts()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql://h/db?target_session_attrs=standby, only on the primary",
        "postgresql://h/db?targetServerType=secondary, only on the primary",
        "postgresql://h/db?sslmode=on, verify-full",
        "postgresql://h/db?sslmode=require&sslrootcert=system, needs sslmode=verify-full",
        "postgresql://h/db?connect_timeout=5s, seconds",
        "postgresql://h/db?service=shop, the Java driver lacks",
        "postgresql://h/db?sslmode, without a value",
        "postgresql:///db?host=/var/run/postgresql, Unix socket",
        "postgresql://ada@%2Fvar%2Frun/db, Unix socket"
    })
    void whatCannotWorkIsExplained(String address, String explanation) {
        assertFails(Code.INVALID_CONFIGURATION, () -> source(address)).contains(explanation);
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
