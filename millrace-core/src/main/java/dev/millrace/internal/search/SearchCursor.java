package dev.millrace.internal.search;

import dev.millrace.internal.plan.CursorSeal;
import dev.millrace.spi.query.ValueWriter;
import java.util.Base64;
import java.util.Optional;

/**
 * Where a search's page ended, with what its later pages must know of the earlier ones.
 *
 * @param place what {@link Ranking#encode} made of the last hit
 * @param unknown the words that were taken for typos, so that all pages look for the same
 * @param isRelaxed likewise, whether any word will do
 */
record SearchCursor(String place, long unknown, boolean isRelaxed, Trail trail) {
    /** @param search any text that tells this search from others */
    String encode(String search) {
        var body = new ValueWriter()
                .bytes(Base64.getUrlDecoder().decode(place))
                .count(unknown)
                .value(isRelaxed);
        trail.write(body);
        return CursorSeal.seal(search, body.toBytes());
    }

    /** Returns nothing for any text but one that {@link #encode} gave for the same search. */
    static Optional<SearchCursor> decode(String text, String search) {
        return CursorSeal.open(
                text,
                search,
                in -> new SearchCursor(
                        Base64.getUrlEncoder().withoutPadding().encodeToString(in.bytes()),
                        in.count(),
                        in.flag(),
                        Trail.read(in)));
    }
}
