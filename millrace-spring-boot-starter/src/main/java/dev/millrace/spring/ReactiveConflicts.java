package dev.millrace.spring;

import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/** In WebFlux, gives the status 409 to a conflict that nothing else has handled. The next handler makes the body. */
final class ReactiveConflicts implements WebExceptionHandler, Ordered {
    /** Spring Boot's own handler, which answers everything, has -1. Among equals, the application's beans come first. */
    private static final int ORDER = -2;

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        return Mono.error(Conflicts.codeOf(failure)
                .<Throwable>map(code -> new ResponseStatusException(HttpStatus.CONFLICT, code.id(), failure))
                .orElse(failure));
    }

    @Override
    public int getOrder() {
        return ORDER;
    }
}
