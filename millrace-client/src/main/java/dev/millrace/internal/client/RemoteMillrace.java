package dev.millrace.internal.client;

import dev.millrace.api.AsyncMillrace;
import dev.millrace.client.MillraceClient;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Expiry;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.command.EntityReader;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.erasure.Erasures;
import dev.millrace.internal.async.AsyncCalls;
import dev.millrace.internal.command.Decider;
import dev.millrace.internal.concurrent.Lazy;
import dev.millrace.internal.definition.DocumentTypes;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.http.ApiCall;
import dev.millrace.internal.http.ApiClient;
import dev.millrace.internal.http.ClientSettings;
import dev.millrace.internal.http.ClientThreads;
import dev.millrace.internal.json.Mapping;
import dev.millrace.internal.json.RowRecords;
import dev.millrace.internal.wire.CollectionJson;
import dev.millrace.internal.wire.ConsumerJson;
import dev.millrace.internal.wire.MemberJson;
import dev.millrace.internal.wire.SourceJson;
import dev.millrace.internal.wire.StatusJson;
import dev.millrace.internal.wire.TypedRows;
import dev.millrace.internal.wire.WireJson;
import dev.millrace.json.Json;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.query.Rows;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import dev.millrace.view.After;
import dev.millrace.view.DocumentType;
import dev.millrace.view.Problems;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The client, with the few further calls that the command line needs. Its parts are made when they are first used, so that a
 * command starts quickly.
 */
public final class RemoteMillrace implements MillraceClient {
    private final ClientSettings settings;
    private final Server server;
    private final Lazy<EventMapping> events;
    private final Lazy<RemoteLog> log;
    private final Lazy<Decider> decider = new Lazy<>(this::makeDecider);
    private final Lazy<AsyncCalls> asyncCalls = new Lazy<>(AsyncCalls::new);

    private final Executor threads = ClientThreads.pool();

    public RemoteMillrace(ClientSettings settings) {
        this.settings = settings;
        this.server = new Server(
                new ApiClient(settings), settings.waitsForScans ? ApiCall.UNLIMITED : Duration.ZERO, threads);
        this.events = new Lazy<>(() -> new EventMapping(settings.events, Mapping.with(settings.modules)));
        this.log = new Lazy<>(() -> new RemoteLog(server, events.get()));
    }

    /** Throws {@code invalid_configuration} if the aliases and upcasters do not fit together. */
    public void checkEvents() {
        events.get();
    }

    /** Returns what sends calls as they are, for imports and backups, which never bind their events to classes. */
    public ApiClient http() {
        return server.http();
    }

    /** Applies a view's definition as {@code millrace.yaml} has it. */
    public ViewStatus apply(String view, Json definition) {
        return operator(view).statusOf(Server.call("PUT", "views", view).withBody(definition));
    }

    /** Returns a view's problems once it is fresh enough. */
    public Problems problems(String view, int limit, After freshness) {
        return server.read(Server.after(operator(view).problemsCall(null, limit), freshness), Problems.class);
    }

    public List<CollectionJson> collections() {
        return server.list(Server.get("collections"), "collections", CollectionJson.class);
    }

    public List<MemberJson> members() {
        return server.list(Server.get("cluster"), "members", MemberJson.class);
    }

    @Override
    public boolean isReady() {
        return server.http().isReady();
    }

    @Override
    public Log log() {
        return log.get();
    }

    @Override
    public Position decide(Consumer<Command> decision) {
        return decider.get().decide(null, decision);
    }

    @Override
    public Position decide(String commandId, Consumer<Command> decision) {
        // A null would make the command count twice.
        return decider.get().decide(Objects.requireNonNullElse(commandId, ""), decision);
    }

    @Override
    public <T> EntityReader<T> entity(Entity<T> entity) {
        return decider.get().reader(entity);
    }

    @Override
    public <T> ViewReader<T> view(View<T> view) {
        ViewDefinition<T> definition = ViewDefinition.of(view);
        Mapping mapping = mapping();
        return reader(
                view.name(),
                DocumentTypes.of(definition, mapping),
                document -> DocumentTypes.read(document, definition, mapping));
    }

    @Override
    public ViewReader<Json> view(String name) {
        return reader(name, null, Function.identity());
    }

    @Override
    public <T> ViewReader<T> view(String name, Class<T> type) {
        Mapping mapping = mapping();
        return reader(name, DocumentTypes.of(type, mapping), DocumentTypes.decoder(type, mapping));
    }

    @Override
    public ViewControl control(String view) {
        return operator(view);
    }

    private RemoteViewControl operator(String view) {
        return new RemoteViewControl(server, log::get, view);
    }

    @Override
    public List<ViewStatus> views() {
        return server.list(Server.get("views"), "views", StatusJson.class).stream()
                .map(StatusJson::toStatus)
                .toList();
    }

    @Override
    public ConsumerControl consumer(String name) {
        return new RemoteConsumerControl(
                server, new RemoteConsumerControl(server, name).status().name());
    }

    @Override
    public List<ConsumerStatus> consumers() {
        return server.list(Server.get("consumers"), "consumers", ConsumerJson.class).stream()
                .map(ConsumerJson::toStatus)
                .toList();
    }

    @Override
    public List<SourceStatus> sources() {
        return server.list(Server.get("sources"), "sources", SourceJson.class).stream()
                .map(SourceJson::toStatus)
                .toList();
    }

    @Override
    public SourceControl sourceControl(String name) {
        return new RemoteSourceControl(
                server, new RemoteSourceControl(server, name).status().name());
    }

    @Override
    public Erasures erasures() {
        return new RemoteErasures(server);
    }

    @Override
    public <T> DocumentCollection<T> collection(CollectionDefinition<T> collection) {
        Expiry expiry = collection.expiry().equals(Expiry.NEVER) ? null : collection.expiry();
        return new RemoteCollection<>(server, mapping(), collection.name(), collection.type(), expiry);
    }

    @Override
    public DocumentCollection<Json> collection(String name) {
        return collection(name, Json.class);
    }

    @Override
    public <T> DocumentCollection<T> collection(String name, Class<T> type) {
        return new RemoteCollection<>(server, mapping(), name, type, null);
    }

    @Override
    public Rows sql(String statement, List<?> parameters, After after) {
        ApiCall call = Server.after(Server.post("sql").with("typed", true), after)
                .withBody(Map.of("sql", statement, "parameters", new Queries(mapping()).parameters(parameters)))
                .withEffect(ApiCall.Effect.NONE);
        return server.<TypedRows>read(server.scanning(call), TypedRows.class).toRows();
    }

    @Override
    public <R> List<R> sql(Class<R> type, String statement, List<?> parameters, After after) {
        Rows rows = sql(statement, parameters, after);
        return RowRecords.read(mapping(), rows.columns(), rows.rows(), type);
    }

    @Override
    public AsyncMillrace async() {
        return new AsyncMillrace(this, asyncCalls.get());
    }

    @Override
    public void close() {
        asyncCalls.ifOpen().ifPresent(AsyncCalls::close);
        log.ifOpen().ifPresent(RemoteLog::close);
        server.http().close();
    }

    private Mapping mapping() {
        return events.get().json();
    }

    private <T> ViewReader<T> reader(String view, @Nullable DocumentType type, Function<Json, T> decoder) {
        return new RemoteViewReader<>(
                server, new Queries(mapping()), view, type == null ? null : WireJson.write(type), decoder, After.ANY);
    }

    private Decider makeDecider() {
        var snapshots = new SnapshotCache();
        return new Decider(
                new RemoteCommandLog(log.get(), snapshots),
                snapshots,
                events.get(),
                InstantSource.system(),
                settings.decideAttempts);
    }
}
