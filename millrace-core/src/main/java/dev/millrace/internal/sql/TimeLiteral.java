package dev.millrace.internal.sql;

import dev.millrace.internal.json.Times;
import dev.millrace.spi.query.QueryErrors;
import java.time.Instant;

/** The value of {@code DATE '…'} or {@code TIMESTAMP '…'}. Beside a field that is no date, it stands for its text. */
record TimeLiteral(String text, Instant time) {
    /** SQL's timestamps need no offset. One that has none is in UTC, as a plain date is. */
    static TimeLiteral of(Token text) {
        String spelt = text.text().strip();
        Instant time = Times.parse(spelt)
                .or(() -> Times.parse(spelt + "Z"))
                .orElseThrow(() -> QueryErrors.invalid(text.describe()
                        + " is not a time; write DATE '2024-01-31' or TIMESTAMP '2024-01-31 09:30:00', which is in UTC"
                        + " unless an offset follows"));
        return new TimeLiteral(text.text(), time);
    }

    @Override
    public String toString() {
        return text;
    }
}
