package dev.millrace.server.http.message;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpMethod;

/**
 * One operation of the API. Each must state who may call it.
 *
 * @param parameters the query parameters that it takes; any other is refused
 * @param takesBody whether the handler reads a body
 * @param isQuery whether it counts against the limit on queries, instead of its role's
 */
public record Route(
        HttpMethod method,
        String path,
        AccessRole role,
        List<String> parameters,
        boolean takesBody,
        boolean isQuery,
        Function<ApiRequest, ApiResponse> handler) {

    public static Route get(String path, AccessRole role, Function<ApiRequest, ApiResponse> handler) {
        return new Route(HttpMethod.GET, path, role, List.of(), false, false, handler);
    }

    public static Route post(String path, AccessRole role, Function<ApiRequest, ApiResponse> handler) {
        return new Route(HttpMethod.POST, path, role, List.of(), false, false, handler);
    }

    public static Route put(String path, AccessRole role, Function<ApiRequest, ApiResponse> handler) {
        return new Route(HttpMethod.PUT, path, role, List.of(), true, false, handler);
    }

    public static Route delete(String path, AccessRole role, Function<ApiRequest, ApiResponse> handler) {
        return new Route(HttpMethod.DELETE, path, role, List.of(), false, false, handler);
    }

    /** Returns what matches the raw path. <code>{name}</code> stands for one segment, and {@code <name>} for all the rest. */
    public Pattern pattern() {
        return Pattern.compile(
                path.replace(".", "\\.").replaceAll("<(\\w+)>", "(?<$1>.+)").replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)"));
    }

    public Route taking(String... parameters) {
        return new Route(method, path, role, List.of(parameters), takesBody, isQuery, handler);
    }

    public Route withBody() {
        return new Route(method, path, role, parameters, true, isQuery, handler);
    }

    public Route asQuery() {
        return new Route(method, path, role, parameters, takesBody, true, handler);
    }
}
