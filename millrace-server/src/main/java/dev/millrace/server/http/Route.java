package dev.millrace.server.http;

import io.javalin.http.HandlerType;
import java.util.List;
import java.util.function.Function;

/**
 * One operation of the API. None can be made without saying who may call it.
 *
 * @param parameters the query parameters that it takes; any other is refused
 * @param takesBody whether the handler reads a body
 */
record Route(
        HandlerType method,
        String path,
        Role role,
        List<String> parameters,
        boolean takesBody,
        Function<Call, Answer> handler) {

    static Route get(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HandlerType.GET, path, role, List.of(), false, handler);
    }

    static Route post(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HandlerType.POST, path, role, List.of(), false, handler);
    }

    static Route put(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HandlerType.PUT, path, role, List.of(), true, handler);
    }

    static Route delete(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HandlerType.DELETE, path, role, List.of(), false, handler);
    }

    Route taking(String... parameters) {
        return new Route(method, path, role, List.of(parameters), takesBody, handler);
    }

    Route withBody() {
        return new Route(method, path, role, parameters, true, handler);
    }
}
