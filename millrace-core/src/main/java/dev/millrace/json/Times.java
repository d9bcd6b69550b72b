package dev.millrace.json;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a time as events and date fields may give it. */
public final class Times {
    private static final Pattern MILLISECONDS = Pattern.compile("-?\\d{1,15}");
    private static final Pattern BELOW_NANOS = Pattern.compile("(?<=\\.\\d{9})\\d+");
    private static final Pattern LEAP_SECOND = Pattern.compile("(?<=\\d\\d:\\d\\d:)60");
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");

    private Times() {}

    /** Reads RFC 3339, a plain date (as midnight UTC) or epoch milliseconds. Anything else gives nothing. */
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
            return Instant.ofEpochMilli(Long.parseLong(text));
        }
        if (text.length() == DATE_LENGTH) {
            return LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        // RFC 3339 allows a leap second and any number of digits, and an Instant has room for neither.
        String fitting =
                LEAP_SECOND.matcher(BELOW_NANOS.matcher(text).replaceFirst("")).replaceFirst("59");
        return OffsetDateTime.parse(fitting.replace(' ', 'T')).toInstant();
    }
}
