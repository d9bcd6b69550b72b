package dev.millrace.bench;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.axonframework.common.jdbc.ConnectionProvider;
import org.axonframework.common.jdbc.DataSourceConnectionProvider;
import org.axonframework.common.transaction.NoTransactionManager;
import org.axonframework.eventhandling.DomainEventMessage;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventhandling.EventMessageHandler;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.eventhandling.PropagatingErrorHandler;
import org.axonframework.eventhandling.SimpleEventHandlerInvoker;
import org.axonframework.eventhandling.pooled.PooledStreamingEventProcessor;
import org.axonframework.eventhandling.tokenstore.jdbc.JdbcTokenStore;
import org.axonframework.eventhandling.tokenstore.jdbc.PostgresTokenTableFactory;
import org.axonframework.eventsourcing.eventstore.EmbeddedEventStore;
import org.axonframework.eventsourcing.eventstore.jdbc.JdbcEventStorageEngine;
import org.axonframework.eventsourcing.eventstore.jdbc.PostgresEventTableFactory;
import org.axonframework.messaging.unitofwork.CurrentUnitOfWork;
import org.axonframework.messaging.unitofwork.UnitOfWork;
import org.axonframework.serialization.Serializer;
import org.axonframework.serialization.json.JacksonSerializer;

/**
 * Axon on PostgreSQL, set up for speed: the JDBC engine rather than JPA, Jackson rather than XStream, the pooled
 * streaming processor with a segment for each core, large batches, and one upsert for each batch.
 */
final class Axon implements AutoCloseable {
    private static final int BATCH = 1_000;
    private static final int SEGMENTS = Runtime.getRuntime().availableProcessors();
    private static final String UPSERT = """
            INSERT INTO orders AS o SELECT * FROM unnest(?::text[], ?::text[], ?::bigint[], ?::int[], ?::text[])
            ON CONFLICT (id) DO UPDATE SET customer = excluded.customer, paid = o.paid + excluded.paid,
                payments = o.payments + excluded.payments, note = excluded.note""";

    private final Database database = new Database();
    private final HikariDataSource pool;
    private final JdbcEventStorageEngine engine;
    private final JdbcTokenStore tokens;

    Axon(int connections) throws SQLException {
        pool = database.pool(connections, "");
        ConnectionProvider provider = new DataSourceConnectionProvider(pool);
        Serializer serializer = JacksonSerializer.defaultSerializer();
        engine = JdbcEventStorageEngine.builder()
                .connectionProvider(provider)
                .transactionManager(NoTransactionManager.instance())
                .eventSerializer(serializer)
                .snapshotSerializer(serializer)
                .batchSize(BATCH)
                .build();
        engine.createSchema(PostgresEventTableFactory.INSTANCE);
        tokens = JdbcTokenStore.builder()
                .connectionProvider(provider)
                .serializer(serializer)
                .build();
        tokens.createSchema(PostgresTokenTableFactory.INSTANCE);
    }

    static DomainEventMessage<Orders.Paid> event(String stream, long version, long number) {
        return new GenericDomainEventMessage<>("Order", stream, version, Orders.paid(number));
    }

    void append(List<? extends EventMessage<?>> events) {
        engine.appendEvents(events);
    }

    /** Returns the seconds that a new processor takes to project all of so many events into a new table. */
    double secondsToRebuild(int events) throws Exception {
        execute(
                "DROP TABLE IF EXISTS orders; CREATE TABLE orders (id text PRIMARY KEY, customer text, paid bigint, payments int, note text); ANALYZE");
        var projected = new CountDownLatch(events);
        EventMessageHandler handler = event -> project((DomainEventMessage<?>) event, projected);
        EmbeddedEventStore store =
                EmbeddedEventStore.builder().storageEngine(engine).build();
        ScheduledExecutorService threads = Executors.newScheduledThreadPool(SEGMENTS + 1);
        PooledStreamingEventProcessor processor = PooledStreamingEventProcessor.builder()
                .name(Run.freshName())
                .messageSource(store)
                .tokenStore(tokens)
                .transactionManager(NoTransactionManager.instance())
                .eventHandlerInvoker(SimpleEventHandlerInvoker.builder()
                        .eventHandlers(handler)
                        .listenerInvocationErrorHandler(PropagatingErrorHandler.instance())
                        .build())
                .coordinatorExecutor(threads)
                .workerExecutor(threads)
                .initialSegmentCount(SEGMENTS)
                .initialToken(source -> source.createTailToken())
                .batchSize(BATCH)
                .build();
        double seconds = Run.seconds(() -> {
            processor.start();
            Run.await(() -> projected.getCount() == 0);
        });
        processor.shutDown();
        store.shutDown();
        threads.shutdownNow();
        try (Connection connection = pool.getConnection();
                var statement = connection.createStatement();
                ResultSet total = statement.executeQuery("SELECT sum(paid) FROM orders")) {
            Run.check(total.next() ? total.getLong(1) : 0, events, "Axon's sum");
        }
        return seconds;
    }

    @Override
    public void close() throws SQLException {
        pool.close();
        database.close();
    }

    private Object project(DomainEventMessage<?> event, CountDownLatch projected) {
        UnitOfWork<?> batch = CurrentUnitOfWork.get();
        Map<String, Orders.Order> orders = batch.getOrComputeResource("orders", first -> {
            Map<String, Orders.Order> gathered = new HashMap<>();
            batch.onPrepareCommit(done -> store(gathered));
            batch.afterCommit(done -> gathered.values()
                    .forEach(order -> IntStream.range(0, order.payments()).forEach(each -> projected.countDown())));
            return gathered;
        });
        return orders.compute(
                event.getAggregateIdentifier(), (id, order) -> Orders.fold(order, (Orders.Paid) event.getPayload()));
    }

    private void store(Map<String, Orders.Order> orders) {
        try (Connection connection = pool.getConnection();
                PreparedStatement upsert = connection.prepareStatement(UPSERT)) {
            upsert.setObject(1, orders.keySet().toArray(String[]::new));
            upsert.setObject(
                    2, orders.values().stream().map(Orders.Order::customer).toArray(String[]::new));
            upsert.setObject(
                    3, orders.values().stream().mapToLong(Orders.Order::paid).toArray());
            upsert.setObject(
                    4, orders.values().stream().mapToInt(Orders.Order::payments).toArray());
            upsert.setObject(5, orders.values().stream().map(Orders.Order::note).toArray(String[]::new));
            upsert.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
