package dev.millrace.server.http.route;

import dev.millrace.Millrace;
import dev.millrace.json.Json;
import dev.millrace.server.http.message.AccessRole;
import dev.millrace.server.http.message.ApiRequest;
import dev.millrace.server.http.message.ApiResponse;
import dev.millrace.server.http.message.BufferedReply;
import dev.millrace.server.http.message.HttpErrors;
import dev.millrace.server.http.message.HttpLimits;
import dev.millrace.server.http.message.Route;
import dev.millrace.server.http.message.SearchParameters;
import dev.millrace.view.After;
import dev.millrace.view.Live;
import dev.millrace.view.ViewReader;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;

/** Live queries and searches as server-sent events. */
public final class LivePages {
    private final Millrace millrace;
    private final HttpLimits limits;
    private final ReadPermits writers;
    private final Semaphore permits;
    private final Set<PageStream> streams = ConcurrentHashMap.newKeySet();
    private volatile boolean ended;

    public LivePages(Millrace millrace, HttpLimits limits) {
        this.millrace = millrace;
        this.limits = limits;
        this.writers = ReadPermits.forItems(limits);
        this.permits = new Semaphore(limits.livePages());
    }

    List<Route> routes() {
        return List.of(Route.get("/views/{view}/live", AccessRole.READ, this::subscribe)
                .taking(ReadRoutes.SEARCH_PARAMETERS.toArray(String[]::new))
                .asQuery());
    }

    /** Ends every stream. Clients come back with {@code Last-Event-ID}. */
    public void end() {
        ended = true;
        streams.forEach(PageStream::end);
    }

    private ApiResponse subscribe(ApiRequest call) {
        After after = ApiRequest.freshness(call::text);
        ViewReader<Json> view = ReadRoutes.readerOf(millrace, call)
                .after(call.lastEventId()
                        .map(id -> new After(id, after.patience()))
                        .orElse(after));
        Flow.Publisher<? extends Live<?>> pages =
                SearchParameters.areIn(call) ? view.live(SearchParameters.read(call)) : view.live(call.query());
        if (!permits.tryAcquire()) {
            throw HttpErrors.overloaded("live queries");
        }
        var stream = new PageStream(limits, writers, closed -> {
            streams.remove(closed);
            permits.release();
        });
        streams.add(stream);
        if (ended) {
            stream.end();
        }
        stream.open(pages);
        if (call.isHead()) {
            stream.end();
            return BufferedReply.of(PageStream.CONTENT_TYPE, new byte[0]);
        }
        return stream;
    }
}
