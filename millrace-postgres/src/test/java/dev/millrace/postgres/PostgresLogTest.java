package dev.millrace.postgres;

import dev.millrace.spi.log.LogStore;
import dev.millrace.testkit.contract.LogContract;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresLogTest extends LogContract {
    @RegisterExtension
    final LogServer server = new LogServer();

    @Override
    protected LogStore open() {
        return server.store(server.address());
    }
}
