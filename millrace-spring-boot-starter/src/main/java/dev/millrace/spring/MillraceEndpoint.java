package dev.millrace.spring;

import dev.millrace.api.MillraceApi;
import dev.millrace.consumer.ConsumerControl;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Limits;
import dev.millrace.view.ViewControl;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * The status and controls of views and consumers, at {@code /actuator/millrace}. Exposing it allows only reads. The
 * controls need {@code management.endpoint.millrace.access=unrestricted}.
 */
@WebEndpoint(id = "millrace", defaultAccess = Access.READ_ONLY)
public class MillraceEndpoint {
    private static final String VIEWS = "views";
    private static final String CONSUMERS = "consumers";

    private final MillraceApi millrace;

    MillraceEndpoint(MillraceApi millrace) {
        this.millrace = millrace;
    }

    /** Returns the status of every view and consumer. */
    @ReadOperation
    public WebEndpointResponse<Object> all() {
        return answer(() -> Map.of(VIEWS, millrace.views(), CONSUMERS, millrace.consumers()));
    }

    /** Returns the status and first problems of one of the {@code views} or {@code consumers}. */
    @ReadOperation
    public WebEndpointResponse<Object> one(@Selector String kind, @Selector String name) {
        return answer(() -> {
            if (isView(kind)) {
                ViewControl view = millrace.control(name);
                return Map.of("status", view.status(), "problems", view.problems(Limits.DEFAULT_PAGE_ITEMS));
            }
            ConsumerControl consumer = millrace.consumer(name);
            return Map.of("status", consumer.status(), "problems", consumer.problems(Limits.DEFAULT_PAGE_ITEMS));
        });
    }

    /** Takes the action from a JSON body, which a form on another site cannot send. */
    @WriteOperation
    public WebEndpointResponse<Object> operate(
            @Selector String kind,
            @Selector String name,
            String action,
            @Nullable String part,
            @Nullable String rate,
            @Nullable String to,
            @Nullable String stream) {
        var asked = new EndpointAction(action, part, rate, to, stream);
        return answer(
                () -> isView(kind) ? asked.applyTo(millrace.control(name)) : asked.applyTo(millrace.consumer(name)));
    }

    @DeleteOperation
    public WebEndpointResponse<Object> drop(@Selector String kind, @Selector String name) {
        return answer(() -> {
            if (isView(kind)) {
                millrace.control(name).drop();
            } else {
                millrace.consumer(name).drop();
            }
            return Map.of("dropped", name);
        });
    }

    private static boolean isView(String kind) {
        if (!kind.equals(VIEWS) && !kind.equals(CONSUMERS)) {
            throw Code.NOT_FOUND.failure("there is no such path; use views/NAME or consumers/NAME");
        }
        return kind.equals(VIEWS);
    }

    private static WebEndpointResponse<Object> answer(Supplier<Object> call) {
        try {
            return new WebEndpointResponse<>(call.get());
        } catch (MillraceException e) {
            int status = switch (e.code()) {
                case INVALID_INPUT, INVALID_CONFIGURATION, UNKNOWN_POSITION -> 400;
                case NOT_FOUND -> 404;
                case WRONG_STATE, DEFINITION_CONFLICT -> 409;
                default -> 503;
            };
            return new WebEndpointResponse<>(Map.of("code", e.code().id(), "detail", e.getMessage()), status);
        }
    }
}
