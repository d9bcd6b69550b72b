package dev.millrace.server.http;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * Closes connections that go too long without a complete request head. Jetty's idle time-out starts again with each
 * byte, so alone it would let a trickle of headers keep a connection for ever.
 */
final class HeaderDeadline extends Handler.Wrapper implements Connection.Listener {
    /** When each connection that is between requests began to wait. */
    private final Map<Connection, Long> waiting = new ConcurrentHashMap<>();

    private final Duration limit;

    HeaderDeadline(Handler next, Duration limit) {
        super(next);
        this.limit = limit;
    }

    @Override
    public void onOpened(Connection connection) {
        waiting.put(connection, System.nanoTime());
    }

    @Override
    public void onClosed(Connection connection) {
        waiting.remove(connection);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Connection connection = request.getConnectionMetaData().getConnection();
        waiting.remove(connection);
        Request.addCompletionListener(request, failure -> {
            onOpened(connection);
            if (!connection.getEndPoint().isOpen()) {
                onClosed(connection);
            }
        });
        return super.handle(request, response, callback);
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        sweep();
    }

    private void sweep() {
        long now = System.nanoTime();
        waiting.forEach((connection, since) -> {
            if (now - since > limit.toNanos() && waiting.remove(connection, since)) {
                connection.getEndPoint().close();
            }
        });
        getServer().getScheduler().schedule(this::sweep, limit.dividedBy(4));
    }
}
