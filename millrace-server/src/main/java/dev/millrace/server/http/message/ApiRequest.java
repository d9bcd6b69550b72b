package dev.millrace.server.http.message;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.log.Filter;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.server.config.Durations;
import dev.millrace.view.After;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Request;

/** A request as a route's handler sees it. Each getter refuses a wrong value with a 400 that names it. */
public record ApiRequest(Request request, RequestTarget target, RequestBody body, AccessRole caller) {
    private static final Pattern RATE = Pattern.compile("\\d{1,12}(\\.\\d{1,30})?([eE]-?\\d)?");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,18}");

    /** A {@code +} that was not percent-encoded arrives as a space. */
    private static final Pattern LOST_PLUS = Pattern.compile("(:\\d\\d(?:\\.\\d+)?) (?=\\d)");

    /** Reads a number from 0 up. */
    public static Optional<Long> wholeNumber(String text) {
        return WHOLE_NUMBER.matcher(text).matches() ? Optional.of(Long.parseLong(text)) : Optional.empty();
    }

    /** Reads a position, and names the parameter or property if it is invalid. */
    public static Position position(String name, String text) {
        try {
            return Position.parse(text);
        } catch (MillraceException e) {
            throw HttpErrors.invalid(name + ": " + e.getMessage());
        }
    }

    public static Position positionOrHead(String name, String text, Log log) {
        return text.equals("head") ? log.head() : position(name, text);
    }

    /** Reads a page's size. */
    public static int limit(Optional<String> given) {
        long limit = given.map(
                        text -> wholeNumber(text).orElseThrow(() -> HttpErrors.invalid("limit must be a whole number")))
                .orElse((long) Limits.DEFAULT_PAGE_ITEMS);
        return Limits.checkPageItems((int) Math.min(limit, Integer.MAX_VALUE));
    }

    /** Reads a time, a position or {@code head}. No position reads as a time, since it has too many digits. */
    public static AsOf moment(String name, String text, Log log) {
        Optional<Instant> time = Times.parse(LOST_PLUS.matcher(text).replaceFirst("$1+"));
        if (time.isPresent()) {
            return AsOf.time(time.get());
        }
        if (text.equals("head")) {
            return AsOf.position(log.head());
        }
        try {
            return AsOf.position(Position.parse(text));
        } catch (MillraceException e) {
            throw HttpErrors.invalid(
                    name + " must be a position as an append or a read returned it, or " + Times.FORMS);
        }
    }

    public static Duration duration(String name, String text) {
        return Durations.parse(text)
                .orElseThrow(() -> HttpErrors.invalid(name + " must be a duration such as 500ms, 30s, 5m, 12h or 7d"));
    }

    /** Reads {@code after} and {@code wait}.  */
    public static After freshness(Function<String, Optional<String>> given) {
        After after = given.apply("after")
                .map(text -> text.equals("head") ? After.HEAD : After.of(position("after", text)))
                .orElse(After.ANY);
        return given.apply("wait")
                .map(wait -> after.waitingUpTo(duration("wait", wait)))
                .orElse(after);
    }

    public String path(String name) {
        return target.segment(name);
    }

    /** Returns a query parameter. An empty one, as a form sends it, counts as left out. */
    public Optional<String> text(String name) {
        return target.parameter(name).filter(text -> !text.isEmpty());
    }

    /** Returns a query parameter that is JSON of some shape. */
    public <T> Optional<T> json(String name, Class<T> type, String expected) {
        return text(name).map(text -> json(name, text, type, expected));
    }

    static <T> T json(String name, String text, Class<T> type, String expected) {
        try {
            return Optional.ofNullable(Json.parse(text).as(type)).orElseThrow(() -> HttpErrors.invalid("it is null"));
        } catch (MillraceException e) {
            throw HttpErrors.invalid(name + " must be JSON, " + expected);
        }
    }

    /** Returns a moment. An empty one is refused, since leaving it out would answer with the present. */
    public Optional<AsOf> moment(String name, Log log) {
        return target.parameter(name).map(text -> moment(name, text, log));
    }

    public Optional<Long> number(String name) {
        return text(name)
                .map(text -> wholeNumber(text).orElseThrow(() -> HttpErrors.invalid(name + " must be a whole number")));
    }

    /** Returns a number that says what a change is meant for. An empty one is refused, since leaving it out would allow any. */
    public Optional<Long> guard(String name) {
        return target.parameter(name)
                .map(text -> wholeNumber(text).orElseThrow(() -> HttpErrors.invalid(name + " must be a whole number")));
    }

    /** Returns whether a parameter is {@code true}, or given with no value. */
    public boolean flag(String name) {
        return switch (target.parameter(name).orElse("false")) {
            case "true", "" -> true;
            case "false" -> false;
            default -> throw HttpErrors.invalid(name + " must be true or false");
        };
    }

    public <E extends Enum<E>> E choice(String name, E fallback) {
        List<E> all = List.of(fallback.getDeclaringClass().getEnumConstants());
        List<String> names =
                all.stream().map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
        int index = text(name).map(names::indexOf).orElse(all.indexOf(fallback));
        if (index < 0) {
            throw HttpErrors.invalid(name + " must be one of " + String.join(", ", names));
        }
        return all.get(index);
    }

    /** Returns the throttle given by {@code rate}, or nothing if that is {@code off}. */
    public Optional<Double> rate() {
        String rate = text("rate").orElse("");
        if (rate.equals("off")) {
            return Optional.empty();
        }
        if (!RATE.matcher(rate).matches() || Double.parseDouble(rate) == 0) {
            throw HttpErrors.invalid("rate must be a number above 0, per second, or off");
        }
        return Optional.of(Double.parseDouble(rate));
    }

    public int limit() {
        return limit(text("limit"));
    }

    /** Returns the filter given by {@code stream}, {@code streams}, {@code types}, and each {@code type} and {@code tag}. */
    public Filter filter() {
        List<String> types = new ArrayList<>(target.parameters("type"));
        text("types").ifPresent(list -> types.addAll(List.of(list.split(",", -1))));
        types.forEach(type -> Names.checkId("type in types", type));
        Filter filter = new Filter(text("streams").orElse(""), Set.copyOf(types));
        List<String> tags = target.parameters("tag");
        Filter tagged = tags.isEmpty() ? filter : filter.withTags(tags);
        return text("stream").map(tagged::withStream).orElse(tagged);
    }

    /** Returns the query given by {@code where}, {@code parameters}, {@code order}, {@code limit} and {@code cursor}. */
    public Query query() {
        return new Query(
                text("where").orElse(null),
                text("parameters").map(ApiRequest::parameters).orElse(List.of()),
                text("order").orElse(null),
                limit(),
                text("cursor").orElse(null));
    }

    /** Reads the JSON array of a query's parameters. */
    public static List<Object> parameters(String text) {
        Json array;
        try {
            array = Json.parse(text);
        } catch (MillraceException e) {
            throw HttpErrors.invalid("parameters must be a JSON array such as [\"ada\", 10]: " + e.getMessage());
        }
        return BodyObject.parameters("parameters", array);
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(request.getHeaders().get(name));
    }

    /** Returns the position at which a client of a live stream was cut off. */
    public Optional<Position> lastEventId() {
        return header("Last-Event-ID").filter(id -> !id.isEmpty()).map(id -> position("Last-Event-ID", id));
    }

    public boolean isHead() {
        return request.getMethod().equals("HEAD");
    }
}
