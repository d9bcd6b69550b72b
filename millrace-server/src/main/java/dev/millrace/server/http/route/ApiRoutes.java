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
            Millrace millrace, PrometheusMeterRegistry meters, HttpLimits limits, LiveEvents live) {
        ReadPermits logPages = ReadPermits.forPages(limits);
        ReadPermits gridPages = ReadPermits.forPages(limits);
        return Stream.of(
                        new AppendRoutes(millrace.log()).routes(),
                        new LogRoutes(millrace.log(), logPages, ReadPermits.forItems(limits)).routes(),
                        live.routes(),
                        new ReadRoutes(millrace, gridPages, limits).routes(),
                        new ViewRoutes(millrace, logPages).routes(),
                        new CollectionRoutes(millrace, gridPages, ReadPermits.forItems(limits)).routes(),
                        new ServerRoutes(millrace, meters).routes(),
                        ConsoleRoutes.routes())
                .flatMap(List::stream)
                .toList();
    }
}
