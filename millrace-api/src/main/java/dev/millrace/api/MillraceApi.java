package dev.millrace.api;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.command.Command;
import dev.millrace.command.Entity;
import dev.millrace.command.EntityReader;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.erasure.Erasures;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.query.Rows;
import dev.millrace.source.SourceControl;
import dev.millrace.source.SourceStatus;
import dev.millrace.view.After;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import dev.millrace.view.ViewReader;
import dev.millrace.view.ViewStatus;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The log, views and collections of one deployment, wherever they run. Code that takes this, rather than {@code
 * Millrace}, needs only {@code millrace-api}. It is safe for any number of threads. Everything that it throws is a
 * {@link MillraceException}.
 */
public interface MillraceApi extends AutoCloseable {
    Log log();

    /**
     * Runs a decision and stores its events, if all that it has read still holds; otherwise runs it again, up to 30 times. So it
     * should have no other effect. Whatever it throws is passed on, and nothing is stored.
     *
     * @return the position of its last event, or if it has none, the log's head
     * @throws MillraceException {@code version_conflict} or {@code condition_failed} if its last run lost a race too
     */
    Position decide(Consumer<Command> decision);

    /**
     * Decides at most once for a command id, which must be unique in the deployment. If a command with that id has stored events,
     * this returns its position without running the decision.
     */
    Position decide(String commandId, Consumer<Command> decision);

    /** Returns a reader of entities, as they are or as they were. */
    <T> EntityReader<T> entity(Entity<T> entity);

    /**
     * Returns a reader of documents of the view's type: the live generation's if they have its shape, and otherwise those
     * of its own version. It may be taken before the view is applied.
     */
    <T> ViewReader<T> view(View<T> view);

    /** Returns a reader of a view's documents as JSON. */
    ViewReader<Json> view(String name);

    /**
     * Returns a reader of the live documents as a type, which may have only some of their properties. A read fails with
     * {@code invalid_input} if a document does not fit, and with {@code definition_conflict} if the view is written in Java
     * and its own type lacks one of this one's properties.
     */
    <T> ViewReader<T> view(String name, Class<T> type);

    /** Returns the controls of a view: status, pause, rebuild, rollback, verify and the rest. */
    ViewControl control(String view);

    /** Returns the status of every view, in order of name. */
    List<ViewStatus> views();

    /**
     * Returns the controls of a consumer, wherever it runs: status, pause, reset, skip and the rest.
     *
     * @throws MillraceException {@code not_found} if it has never been started, or has been dropped
     */
    ConsumerControl consumer(String name);

    /** Returns the status of every consumer of this site, running or not, in order of name. */
    List<ConsumerStatus> consumers();

    /** Returns the status of every source of the deployment, wherever it runs, in order of name. */
    List<SourceStatus> sources();

    /**
     * Returns the controls of a source: status, pause, rescan and drop.
     *
     * @throws MillraceException {@code not_found} if no member has declared it, or it has been dropped
     */
    SourceControl sourceControl(String name);

    /** Returns the calls that erase events, and their receipts. */
    Erasures erasures();

    /** Returns a collection. If none of its name is open, it is opened as if the builder had been given it. A client opens none: the server must have it, and only the definition's type and {@code ttl} are used. */
    <T> DocumentCollection<T> collection(CollectionDefinition<T> collection);

    /** Returns a collection with its documents as JSON. */
    DocumentCollection<Json> collection(String name);

    /** Returns a collection that has been declared, with its documents as a type. */
    <T> DocumentCollection<T> collection(String name, Class<T> type);

    /** Runs one SQL {@code SELECT}, once each view that it reads is fresh enough. */
    Rows sql(String statement, List<?> parameters, After after);

    /** Runs one SQL {@code SELECT} over what a view or collection holds now. */
    default Rows sql(String statement, @Nullable Object... parameters) {
        return sql(statement, Arrays.asList(parameters), After.ANY);
    }

    /** Runs a statement, and returns its rows as {@link Rows#as} does, but with the application's Jackson modules. */
    default <R> List<R> sql(Class<R> type, String statement, List<?> parameters, After after) {
        return sql(statement, parameters, after).as(type);
    }

    default <R> List<R> sql(Class<R> type, String statement, @Nullable Object... parameters) {
        return sql(type, statement, Arrays.asList(parameters), After.ANY);
    }

    /** Returns the same calls in a form that never blocks. They end when this is closed. */
    AsyncMillrace async();

    @Override
    void close();
}
