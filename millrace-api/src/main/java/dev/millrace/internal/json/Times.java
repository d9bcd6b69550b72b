package dev.millrace.internal.json;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a time as events and date fields may give it. */
public final class Times {
    /** Says what {@link #parse} takes, for a message. */
    public static final String FORMS = "an RFC 3339 time with its offset, a plain date or epoch milliseconds"
            + " (not seconds, days or a year: no number stands for a time in 1969 or 1970)";

    private static final Pattern MILLISECONDS = Pattern.compile("-?\\d{1,15}");
    /** Such as 20240131093000, which as milliseconds would lie around the year 2600. */
    private static final Pattern COMPACT_TIME = Pattern.compile("(19|20)\\d\\d[01]\\d[0-3]\\d{7}");

    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();
    private static final DateTimeFormatter WITH_OFFSET = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            // That makes the offset's minutes and its colon optional.
            .parseLenient()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
    private static final Pattern BELOW_NANOS = Pattern.compile("(?<=\\.\\d{9})\\d+");
    private static final Pattern LEAP_SECOND = Pattern.compile("(?<=\\d\\d:\\d\\d:)60");
    /** The name of a zone after the offset, as in RFC 9557 and a {@code ZonedDateTime}. */
    private static final Pattern ZONE_NAME = Pattern.compile("\\[[\\w/+:.~-]{1,64}]$");

    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");

    private Times() {}

    /**
     * Reads RFC 3339, also with an offset such as {@code +01} or {@code +0100} or a zone's name in brackets, a plain date (as midnight UTC) or epoch
     * milliseconds. Anything else gives nothing.
     *
     * <p>So does a number other than 0 that would fall in 1969 or 1970. It is far more likely to count seconds or days, or
     * to be a year or a date such as 20240131, and nothing tells which.
     */
    public static Optional<Instant> parse(String text) {
        try {
            return Optional.of(read(text)).filter(Times::isInRange);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Returns whether RFC 3339 can spell the time. */
    public static boolean isInRange(Instant time) {
        return !time.isBefore(FIRST) && !time.isAfter(LAST);
    }

    private static Instant read(String text) {
        if (MILLISECONDS.matcher(text).matches()) {
            long millis = Long.parseLong(text);
            if ((millis != 0 && Math.abs(millis) < YEAR_MILLIS)
                    || COMPACT_TIME.matcher(text).matches()) {
                throw new DateTimeException("the number is unlikely to be milliseconds");
            }
            return Instant.ofEpochMilli(millis);
        }
        if (text.length() == DATE_LENGTH) {
            return LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        String bare = text.endsWith("]") ? ZONE_NAME.matcher(text).replaceFirst("") : text;
        // RFC 3339 allows a leap second and any number of digits, and an Instant has room for neither.
        String fitting =
                LEAP_SECOND.matcher(BELOW_NANOS.matcher(bare).replaceFirst("")).replaceFirst("59");
        return OffsetDateTime.parse(fitting.replace(' ', 'T'), WITH_OFFSET).toInstant();
    }
}
