package dev.millrace.spring;

import dev.millrace.failure.Code;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** In Spring MVC, answers 409 to a conflict that nothing else has handled. The application's error page makes the body. */
final class ServletConflicts implements HandlerExceptionResolver, Ordered {
    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        Optional<Code> conflict = Conflicts.codeOf(failure);
        if (conflict.isEmpty() || response.isCommitted()) {
            return null;
        }
        try {
            response.sendError(HttpServletResponse.SC_CONFLICT, conflict.get().id());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ModelAndView();
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
