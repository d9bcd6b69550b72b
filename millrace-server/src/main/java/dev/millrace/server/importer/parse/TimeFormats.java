package dev.millrace.server.importer.parse;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.json.Times;
import dev.millrace.server.importer.parse.FileOptions.Dates;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times as people and spreadsheets write them, and refuses those that could mean two things. */
public final class TimeFormats {
    private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern OFFSET_WITHOUT_COLON = Pattern.compile("[-+]\\d{4}$");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,15}(\\.\\d{1,15})?");

    private static final Pattern DATE_AND_TIME = Pattern.compile(
            "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\\h)?"
                    + "(?<a>\\d{1,4}|[a-z]{3,9})[-/.\\h]{1,2}(?<b>\\d{1,2}|[a-z]{3,9})[-/.,\\h]{1,2}(?<c>\\d{1,4})"
                    + "(?:(?:t|,?\\h+)(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
                    + "\\h?(?<half>[ap]m)?\\h?(?<utc>z|utc|gmt)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern MINUTE_IN_DIGITS =
            Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])([01]\\d|2[0-3])[0-5]\\d");
    private static final LocalDate EXCEL_EPOCH = LocalDate.of(1899, 12, 30);

    private final @Nullable Dates dates;
    private final @Nullable ZoneId zone;
    private final FileConvention<Dates> order;
    private @Nullable String atClockChange;

    public TimeFormats(FileConvention<Dates> order, @Nullable ZoneId zone) {
        this.dates = order.option();
        this.zone = zone;
        this.order = order;
    }

    /** Returns what the user should know if a time was one that its zone had twice, or never. */
    public Optional<String> note() {
        return Optional.ofNullable(atClockChange)
                .map(text -> "The clocks in " + zone + " changed at " + BadRecord.quote(text) + ". A time that came"
                        + " twice is read as the first, and one that was skipped is moved forward by the gap.");
    }

    public Instant read(String text) {
        return Times.parse(standard(text)).orElseThrow(() -> unreadable(text));
    }

    /** Returns the time as RFC 3339, a plain date or epoch milliseconds; the text itself if it is one of them. */
    String standard(String text) {
        if (YEAR_FIRST.matcher(text).lookingAt()
                && !OFFSET_WITHOUT_COLON.matcher(text).find()
                && Times.parse(text).isPresent()) {
            return text;
        }
        try {
            String stripped = text.strip();
            if (NUMBER.matcher(stripped).matches()) {
                return ofNumber(stripped);
            }
            Matcher parts = DATE_AND_TIME.matcher(stripped);
            if (!parts.matches()) {
                throw unreadable(text);
            }
            LocalDate date = date(text, parts.group("a"), parts.group("b"), parts.group("c"));
            return parts.group("hour") == null
                    ? date.toString()
                    : withOffset(text, date.atTime(time(parts)), offset(parts));
        } catch (DateTimeException | NumberFormatException | ArithmeticException e) {
            throw unreadable(text);
        }
    }

    /** Returns the instant of a string that gives one in full, with its year first, or else the text. */
    public static String canonical(String text) {
        boolean likely =
                text.length() >= "2000-01-01T00:00Z".length() && text.charAt(4) == '-' && text.charAt(13) == ':';
        Matcher parts = likely ? DATE_AND_TIME.matcher(text) : null;
        try {
            ZoneOffset offset = parts != null && parts.matches() ? offset(parts) : null;
            return parts == null || offset == null
                    ? text
                    : LocalDate.parse(text.substring(0, 10))
                            .atTime(time(parts))
                            .toInstant(offset)
                            .toString();
        } catch (DateTimeException noTime) {
            return text;
        }
    }

    private String ofNumber(String text) {
        var number = new BigDecimal(text);
        if (dates == Dates.SECONDS) {
            long seconds = number.longValue();
            long nanos = number.subtract(BigDecimal.valueOf(seconds))
                    .movePointRight(9)
                    .longValue();
            return inRange(text, Instant.ofEpochSecond(seconds, nanos).toString());
        }
        if (dates == Dates.EXCEL) {
            long seconds = number.multiply(BigDecimal.valueOf(86_400))
                    .setScale(0, RoundingMode.HALF_UP)
                    .longValueExact();
            LocalDateTime local = EXCEL_EPOCH.atStartOfDay().plusSeconds(seconds);
            return inRange(text, number.scale() == 0 ? local.toLocalDate().toString() : withOffset(text, local, null));
        }
        if (dates != Dates.MILLIS && MINUTE_IN_DIGITS.matcher(text).matches()) {
            throw new BadRecord("the time " + BadRecord.quote(text) + " may be a date and a time in digits, or count"
                    + " milliseconds; write it as 2024-01-31T09:30:00Z, or give --dates millis");
        }
        if (Times.parse(text).isPresent()) {
            return text;
        }
        if (dates == Dates.MILLIS) {
            return Instant.ofEpochMilli(number.longValueExact()).toString();
        }
        throw new BadRecord(
                "the time " + BadRecord.quote(text) + " may count milliseconds, seconds or a spreadsheet's days; "
                        + "say which with --dates millis, seconds or excel, or write it as 2024-01-31");
    }

    private String inRange(String text, String time) {
        if (Times.parse(time).isEmpty()) {
            throw new BadRecord("with " + datesOption() + ", the time " + BadRecord.quote(text)
                    + " is not in the years 0000 to 9999; choose another --dates, or leave it out");
        }
        return time;
    }

    private String datesOption() {
        return "--dates " + requireNonNull(dates).name().toLowerCase(Locale.ROOT);
    }

    private LocalDate date(String text, String a, String b, String c) {
        if (a.length() == 4 && !isName(a)) {
            return LocalDate.of(Integer.parseInt(a), month(b), Integer.parseInt(c));
        }
        if (c.length() != 4) {
            throw new BadRecord(
                    "the time " + BadRecord.quote(text) + " has no four-digit year; write the year in full");
        }
        boolean dayFirst = isName(b) || (!isName(a) && isDayFirst(text, Integer.parseInt(a), Integer.parseInt(b)));
        return LocalDate.of(Integer.parseInt(c), month(dayFirst ? b : a), Integer.parseInt(dayFirst ? a : b));
    }

    private boolean isDayFirst(String text, int first, int second) {
        if (dates == Dates.DMY || dates == Dates.MDY) {
            if ((dates == Dates.DMY ? second : first) > 12 && Math.min(first, second) <= 12) {
                throw new BadRecord("the time " + BadRecord.quote(text) + " does not fit " + datesOption()
                        + "; give the other order, or correct the date");
            }
            return dates == Dates.DMY;
        }
        Supplier<String> question = () -> "the time " + BadRecord.quote(text)
                + " may have its day or its month first; say which with --dates dmy or --dates mdy";
        if (first == second || (first > 12 && second > 12)) {
            return true;
        }
        if (dates != null) {
            throw new BadRecord("the time " + BadRecord.quote(text)
                    + " is a date, and --dates says that times are numbers; write it as 2024-01-31");
        }
        if (first <= 12 && second <= 12) {
            return order.choose(Dates.DMY, question) == Dates.DMY;
        }
        order.show(first > 12 ? Dates.DMY : Dates.MDY, text);
        return first > 12;
    }

    private String withOffset(String text, LocalDateTime local, @Nullable ZoneOffset given) {
        if (given == null && zone == null) {
            throw new BadRecord("the time " + BadRecord.quote(text)
                    + " has no offset; name its zone, as in --zone UTC or --zone Europe/Paris");
        }
        if (given == null
                && atClockChange == null
                && requireNonNull(zone).getRules().getTransition(local) != null) {
            atClockChange = text;
        }
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                local.atZone(given == null ? requireNonNull(zone) : given));
    }

    private static LocalTime time(Matcher parts) {
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null && hour <= 12) {
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("pm") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                Integer.parseInt(parts.group("minute")),
                Integer.parseInt(Objects.toString(parts.group("second"), "0")),
                Integer.parseInt((Objects.toString(parts.group("fraction"), "") + "000000000").substring(0, 9)));
    }

    private static @Nullable ZoneOffset offset(Matcher parts) {
        if (parts.group("offset") != null) {
            return ZoneOffset.of(parts.group("offset"));
        }
        return parts.group("utc") == null ? null : ZoneOffset.UTC;
    }

    private static Month month(String text) {
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseGet(() -> Month.of(Integer.parseInt(text)));
    }

    private static boolean isName(String part) {
        return Character.isLetter(part.charAt(0));
    }

    private static BadRecord unreadable(String text) {
        return new BadRecord(BadRecord.quote(text)
                + " is not a time; write it as 2024-01-31T09:30:00Z, as 2024-01-31 or in epoch milliseconds");
    }
}
