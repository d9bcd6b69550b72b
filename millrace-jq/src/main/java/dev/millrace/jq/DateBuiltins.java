package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.millrace.internal.json.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** The builtins on times. A time is seconds since 1970 with any fraction, and the only zone is UTC. */
final class DateBuiltins {
    private static final int NANO_DIGITS = 9;
    private static final int STEPS = 50;
    private static final BigDecimal FARTHEST_SECONDS = BigDecimal.TEN.pow(12);
    private static final Map<Character, String> DIRECTIVES = Map.ofEntries(
            Map.entry('Y', "uuuu"),
            Map.entry('y', "uu"),
            Map.entry('m', "MM"),
            Map.entry('d', "dd"),
            Map.entry('e', "ppd"),
            Map.entry('j', "DDD"),
            Map.entry('H', "HH"),
            Map.entry('I', "hh"),
            Map.entry('M', "mm"),
            Map.entry('S', "ss"),
            Map.entry('p', "a"),
            Map.entry('a', "EEE"),
            Map.entry('A', "EEEE"),
            Map.entry('b', "MMM"),
            Map.entry('B', "MMMM"),
            Map.entry('z', "xx"),
            Map.entry('Z', "'UTC'"),
            Map.entry('F', "uuuu-MM-dd"),
            Map.entry('T', "HH:mm:ss"),
            Map.entry('%', "'%'"));

    private DateBuiltins() {}

    static void addTo(NativeBuiltins natives) {
        natives.add("fromdate", in -> seconds(instant(TextNode.valueOf(StringBuiltins.text(in)))));
        natives.add("todate", in -> TextNode.valueOf(instant(in).toString()));
        natives.add("gmtime", in -> parts(instant(in)));
        natives.add("mktime", in -> seconds(instant(ContainerBuiltins.array(in))));
        natives.addWithArgument(
                "strftime",
                (in, format) -> TextNode.valueOf(formatter(StringBuiltins.text(format))
                        .format(instant(in).atOffset(ZoneOffset.UTC))));
        natives.addWithArgument(
                "strptime",
                (in, format) -> parts(parse(StringBuiltins.text(in), formatter(StringBuiltins.text(format)))));
    }

    /** Reads a string, seconds, or the array that {@code gmtime} gives. */
    private static Instant instant(JsonNode in) throws JqError {
        Budget.spend(STEPS);
        if (in.isTextual()) {
            return Times.parse(in.textValue())
                    .orElseThrow(
                            () -> new JqError("the text is not a time; give " + Times.FORMS + ", or use strptime"));
        }
        return in.isArray() ? ofParts(in) : ofSeconds(Numbers.decimal(in));
    }

    private static Instant ofSeconds(BigDecimal seconds) throws JqError {
        BigDecimal near = seconds.min(FARTHEST_SECONDS).max(FARTHEST_SECONDS.negate());
        BigDecimal whole = near.setScale(0, RoundingMode.FLOOR);
        Instant time = Instant.ofEpochSecond(
                whole.longValue(),
                near.subtract(whole).movePointRight(NANO_DIGITS).longValue());
        if (!Times.isInRange(time)) {
            throw new JqError("the time is not within the years 0 to 9999; divide milliseconds by 1000 first");
        }
        return time;
    }

    private static Instant ofParts(JsonNode parts) throws JqError {
        try {
            long start = LocalDateTime.of(Numbers.count(parts.path(0)), 1, 1, 0, 0)
                    .plusMonths(Numbers.count(parts.path(1)))
                    .plusDays(Numbers.count(parts.path(2)) - 1L)
                    .plusHours(Numbers.count(parts.path(3)))
                    .plusMinutes(Numbers.count(parts.path(4)))
                    .toEpochSecond(ZoneOffset.UTC);
            return ofSeconds(BigDecimal.valueOf(start).add(Numbers.decimal(parts.path(5))));
        } catch (DateTimeException e) {
            throw new JqError("the array is not a time as gmtime gives it");
        }
    }

    private static JsonNode seconds(Instant time) {
        return Numbers.of(
                BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), NANO_DIGITS)));
    }

    private static JsonNode parts(Instant instant) {
        OffsetDateTime time = instant.atOffset(ZoneOffset.UTC);
        return JqValues.array(new ArrayList<>())
                .add(time.getYear())
                .add(time.getMonthValue() - 1)
                .add(time.getDayOfMonth())
                .add(time.getHour())
                .add(time.getMinute())
                .add(seconds(Instant.ofEpochSecond(time.getSecond(), time.getNano())))
                .add(time.getDayOfWeek().getValue() % 7)
                .add(time.getDayOfYear() - 1);
    }

    private static Instant parse(String text, DateTimeFormatter format) throws JqError {
        try {
            TemporalAccessor parsed = format.parse(text);
            return LocalDate.from(parsed)
                    .atTime(Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT))
                    .toInstant(Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC));
        } catch (DateTimeException e) {
            throw new JqError("the text does not match strptime's format, or that names no year, month and day");
        }
    }

    private static DateTimeFormatter formatter(String format) throws JqError {
        Budget.spend(STEPS + 10L * format.length());
        var builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%' || i + 1 == format.length()) {
                builder.appendLiteral(format.charAt(i));
                continue;
            }
            char directive = format.charAt(++i);
            String pattern = DIRECTIVES.get(directive);
            if (pattern != null) {
                builder.appendPattern(pattern);
            } else if (directive == 'G') {
                builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4);
            } else if (directive == 'V') {
                builder.appendValue(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2);
            } else {
                throw new JqError("a time format cannot hold %" + directive);
            }
        }
        return builder.toFormatter(Locale.US).withResolverStyle(java.time.format.ResolverStyle.STRICT);
    }
}
