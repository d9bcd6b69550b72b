package dev.millrace.server.http;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Tells whether the client of a request that has been read in full has closed its connection. Jetty does not look until it
 * writes the reply, so this reads the connection itself, without blocking.
 */
record ClientWatch(Response response) implements BooleanSupplier {
    private static final int READ_BYTES = 4_096;

    @Override
    public boolean getAsBoolean() {
        try {
            int read = response.getRequest()
                    .getConnectionMetaData()
                    .getConnection()
                    .getEndPoint()
                    .fill(BufferUtil.allocate(READ_BYTES));
            if (read > 0) {
                // That was part of a pipelined request. HTTP has the client send it again on a new connection.
                response.getHeaders().put("Connection", "close");
            }
            return read < 0;
        } catch (IOException broken) {
            return true;
        }
    }
}
