package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.stream.Stream;

/** The list of all routes. */
public final class ApiRoutes {
    private ApiRoutes() {}

    public static List<Route> all(
            Millrace millrace, PrometheusMeterRegistry meters, HttpLimits limits, LiveEvents live, LivePages pages) {
        var queries = new QueryPermits(limits);
        return Stream.of(
                        new AppendRoutes(millrace.log()).routes(),
                        new LogRoutes(
                                        millrace.log(),
                                        millrace.forClients(),
                                        ReadPermits.forPages(limits),
                                        ReadPermits.forItems(limits))
                                .routes(),
                        live.routes(),
                        pages.routes(),
                        new ReadRoutes(
                                        millrace,
                                        queries,
                                        ReadPermits.forItems(limits),
                                        ReadPermits.forPages(limits),
                                        ReadPermits.forPages(limits))
                                .routes(),
                        new ViewRoutes(millrace, ReadPermits.forPages(limits)).routes(),
                        new PollRoutes(millrace.forClients(), limits, live::hasEnded).routes(),
                        new ConsumerRoutes(millrace).routes(),
                        new SourceRoutes(millrace).routes(),
                        new ErasureRoutes(millrace, ReadPermits.forPages(limits)).routes(),
                        new RestoreRoutes(millrace).routes(),
                        new CheckpointRoutes(millrace.forClients()).routes(),
                        new CollectionRoutes(
                                        millrace, queries, ReadPermits.forPages(limits), ReadPermits.forItems(limits))
                                .routes(),
                        new ServerRoutes(millrace, meters).routes(),
                        ConsoleRoutes.routes())
                .flatMap(List::stream)
                .toList();
    }
}
