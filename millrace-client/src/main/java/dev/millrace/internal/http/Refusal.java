package dev.millrace.internal.http;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import java.net.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** A failure that the server has reported, with the further properties of its answer. */
public final class Refusal extends MillraceException {
    private static final long serialVersionUID = 1;

    private final transient JsonObject problem;
    private final transient HttpHeaders headers;

    Refusal(Code code, @Nullable Service service, JsonObject problem, HttpHeaders headers) {
        super(code, service, problem.text("detail"), null);
        this.problem = problem;
        this.headers = headers;
    }

    public JsonObject problem() {
        return problem;
    }

    public HttpHeaders headers() {
        return headers;
    }
}
