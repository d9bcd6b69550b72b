package dev.millrace.internal.term;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.Times;
import dev.millrace.spi.query.QueryErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** SQL's functions of times. They work in UTC unless they are given a zone. */
final class TimeFunctions {
    private static final Map<String, ZoneId> ZONES = new ConcurrentHashMap<>();

    private TimeFunctions() {}

    static Instant truncate(String unit, Instant time, String zoneName) {
        OffsetDateTime local = time.atZone(zone(zoneName)).toOffsetDateTime();
        return inRange(
                switch (singular(unit)) {
                    case "microsecond" -> time.truncatedTo(ChronoUnit.MICROS);
                    case "millisecond" -> time.truncatedTo(ChronoUnit.MILLIS);
                    case "second" -> time.truncatedTo(ChronoUnit.SECONDS);
                    case "minute" -> local.truncatedTo(ChronoUnit.MINUTES).toInstant();
                    case "hour" -> local.truncatedTo(ChronoUnit.HOURS).toInstant();
                    default ->
                        firstDay(unit, local.toLocalDate())
                                .atStartOfDay(zone(zoneName))
                                .withLaterOffsetAtOverlap()
                                .toInstant();
                });
    }

    static BigDecimal extract(String unit, Instant time) {
        OffsetDateTime utc = time.atOffset(ZoneOffset.UTC);
        return switch (singular(unit)) {
            case "epoch" -> seconds(time.getEpochSecond(), utc.getNano());
            case "second" -> seconds(utc.getSecond(), utc.getNano());
            default -> BigDecimal.valueOf(wholePart(unit, utc));
        };
    }

    /** Adds the months first, and a day that the new month lacks becomes its last. */
    static Instant shift(Instant time, BigDecimal months, BigDecimal seconds) {
        try {
            return inRange(time.atOffset(ZoneOffset.UTC)
                    .plusMonths(months.longValueExact())
                    .plusSeconds(seconds.toBigInteger().longValueExact())
                    .plusNanos(
                            seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue())
                    .toInstant());
        } catch (DateTimeException | ArithmeticException beyondAnyYear) {
            throw outOfRange();
        }
    }

    /** Returns the name of a unit in lower case, and without a plural's ending. */
    static String singular(String unit) {
        String name = unit.toLowerCase(Locale.ROOT);
        return name.endsWith("s") ? name.substring(0, name.length() - 1) : name;
    }

    private static LocalDate firstDay(String unit, LocalDate day) {
        int year = day.getYear();
        return switch (singular(unit)) {
            case "day" -> day;
            case "week" -> day.with(DayOfWeek.MONDAY);
            case "month" -> day.withDayOfMonth(1);
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "year" -> day.withDayOfYear(1);
            case "decade" -> LocalDate.of(year - Math.floorMod(year, 10), 1, 1);
            case "century" -> LocalDate.of(year - Math.floorMod(year - 1, 100), 1, 1);
            case "millennium" -> LocalDate.of(year - Math.floorMod(year - 1, 1_000), 1, 1);
            default ->
                throw QueryErrors.invalid(
                        "date_trunc does not know that unit; give 'microsecond', 'millisecond', 'second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year', 'decade', 'century' or 'millennium'");
        };
    }

    private static int wholePart(String unit, OffsetDateTime utc) {
        return switch (singular(unit)) {
            case "minute" -> utc.getMinute();
            case "hour" -> utc.getHour();
            case "day" -> utc.getDayOfMonth();
            case "dow" -> utc.get(ChronoField.DAY_OF_WEEK) % 7;
            case "isodow" -> utc.get(ChronoField.DAY_OF_WEEK);
            case "doy" -> utc.getDayOfYear();
            case "week" -> utc.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "month" -> utc.getMonthValue();
            case "quarter" -> utc.get(IsoFields.QUARTER_OF_YEAR);
            case "year" -> utc.getYear();
            case "isoyear" -> utc.get(IsoFields.WEEK_BASED_YEAR);
            default ->
                throw QueryErrors.invalid(
                        "extract does not know that unit; give epoch, second, minute, hour, day, dow, isodow, doy, week, month, quarter, year or isoyear");
        };
    }

    private static BigDecimal seconds(long whole, int nanos) {
        BigDecimal seconds = BigDecimal.valueOf(whole).add(BigDecimal.valueOf(nanos, 9));
        return nanos % 1_000 == 0 ? seconds.setScale(6, RoundingMode.UNNECESSARY) : seconds;
    }

    /** Takes only names, since PostgreSQL reads the sign of an offset the other way round. */
    private static ZoneId zone(String name) {
        return ZONES.computeIfAbsent(
                name.toLowerCase(Locale.ROOT),
                any -> ZoneId.getAvailableZoneIds().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .map(ZoneId::of)
                        .orElseThrow(() -> QueryErrors.invalid(
                                "date_trunc does not know that time zone; give a name such as 'Europe/Paris'")));
    }

    private static Instant inRange(Instant time) {
        if (!Times.isInRange(time)) {
            throw outOfRange();
        }
        return time;
    }

    private static MillraceException outOfRange() {
        return QueryErrors.invalid("a computed time lies outside the years 0 to 9999; leave such rows out with WHERE");
    }
}
