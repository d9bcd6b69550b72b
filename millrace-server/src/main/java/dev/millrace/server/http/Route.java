package dev.millrace.server.http;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpMethod;

/**
 * One operation of the API. None can be made without saying who may call it.
 *
 * @param parameters the query parameters that it takes; any other is refused
 * @param takesBody whether the handler reads a body
 */
record Route(
        HttpMethod method,
        String path,
        Role role,
        List<String> parameters,
        boolean takesBody,
        Function<Call, Answer> handler) {

    static Route get(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HttpMethod.GET, path, role, List.of(), false, handler);
    }

    static Route post(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HttpMethod.POST, path, role, List.of(), false, handler);
    }

    static Route put(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HttpMethod.PUT, path, role, List.of(), true, handler);
    }

    static Route delete(String path, Role role, Function<Call, Answer> handler) {
        return new Route(HttpMethod.DELETE, path, role, List.of(), false, handler);
    }

    /** Returns what matches the raw path. <code>{name}</code> stands for one segment, and {@code <name>} for all the rest. */
    Pattern pattern() {
        return Pattern.compile(
                path.replace(".", "\\.").replaceAll("<(\\w+)>", "(?<$1>.+)").replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)"));
    }

    Route taking(String... parameters) {
        return new Route(method, path, role, List.of(parameters), takesBody, handler);
    }

    Route withBody() {
        return new Route(method, path, role, parameters, true, handler);
    }
}
