package dev.millrace.spring;

import dev.millrace.consumer.ConsumerControl;
import dev.millrace.consumer.ConsumerStatus;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.log.Position;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an operator has posted to the Actuator endpoint. The words are those of the HTTP API. */
record EndpointAction(
        String action,
        @Nullable String part,
        @Nullable String rate,
        @Nullable String to,
        @Nullable String stream) {
    /** Returns the status, or what a verification found. */
    Object applyTo(ViewControl view) {
        return switch (action) {
            case "pause" -> view.pause(viewPart());
            case "resume" -> view.resume(viewPart());
            case "throttle" ->
                perSecond().map(limit -> view.throttle(viewPart(), limit)).orElseGet(() -> view.unthrottle(viewPart()));
            case "rebuild" -> view.rebuild();
            case "reindex" -> view.reindex();
            case "rollback" -> view.rollback();
            case "switch" -> view.switchOver();
            case "cancel" -> view.cancel();
            case "verify" -> view.verify();
            case "repair" -> view.repair();
            default ->
                throw invalid(
                        "action",
                        "pause, resume, throttle, rebuild, reindex, rollback, switch, cancel, verify or repair");
        };
    }

    ConsumerStatus applyTo(ConsumerControl consumer) {
        switch (action) {
            case "pause" -> consumer.pause();
            case "resume" -> consumer.resume();
            case "throttle" -> perSecond().ifPresentOrElse(consumer::throttle, consumer::unthrottle);
            case "reset" -> consumer.reset(target());
            case "skip" ->
                consumer.skip(
                        Optional.ofNullable(stream).orElseThrow(() -> invalid("stream", "the stream that is held")));
            default -> throw invalid("action", "pause, resume, throttle, reset or skip");
        }
        return consumer.status();
    }

    private Part viewPart() {
        return switch (Objects.requireNonNullElse(part, "search")) {
            case "search" -> Part.SEARCH;
            case "grid" -> Part.GRID;
            case "build" -> Part.BUILD;
            default -> throw invalid("part", "search, grid or build");
        };
    }

    private Optional<Double> perSecond() {
        try {
            return "off".equals(rate)
                    ? Optional.empty()
                    : Optional.of(Double.parseDouble(Objects.requireNonNullElse(rate, "")));
        } catch (NumberFormatException e) {
            throw invalid("rate", "a number above 0, per second, or off");
        }
    }

    private Position target() {
        if (to == null) {
            throw invalid("to", "start, head or a position");
        }
        return switch (to) {
            case "start" -> Position.START;
            case "head" -> Position.END;
            default -> Position.parse(to);
        };
    }

    private static MillraceException invalid(String property, String wanted) {
        return Code.INVALID_INPUT.failure(property + " must be " + wanted);
    }
}
