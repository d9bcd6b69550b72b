package dev.millrace.internal.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import dev.millrace.spi.search.IndexLookup.Match;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The hits that earlier pages by relevance have given, in a form small enough for a cursor: the latest by their keys'
 * hashes, and the earlier ones by their number and the sum of their hashes.
 *
 * @param total the search's at the last page, or {@link #UNSURE}
 */
record Trail(long earlier, long digest, List<Long> latest, long total) {
    /** In place of a total, it makes sure that the next page does not trust the place where the last one ended. */
    static final long UNSURE = -1;

    static final Trail EMPTY = new Trail(0, 0, List.of(), UNSURE);

    /** Of pages whose hits are not known. */
    static final Trail UNKNOWN = new Trail(Integer.MAX_VALUE, 0, List.of(), UNSURE);

    private static final int LATEST = 200;
    private static final int HASH_BITS = 42;

    /**
     * What is still to be given of a ranking.
     *
     * @param trail the trail as it fits that ranking
     * @param isShifted whether the earlier hits are no longer the first ones, so that it can only guess which they were
     */
    record Remainder(List<Match> matches, Trail trail, boolean isShifted) {}

    long size() {
        return earlier + latest.size();
    }

    Trail plus(List<Match> given, long newTotal) {
        List<Long> all =
                Stream.concat(latest.stream(), given.stream().map(Trail::hash)).toList();
        int older = Math.max(0, all.size() - LATEST);
        long sum = all.subList(0, older).stream().mapToLong(Long::longValue).sum();
        return new Trail(earlier + older, digest + sum, all.subList(older, all.size()), newTotal);
    }

    /** Takes the first matches of the ranking as it is now. */
    Remainder follow(List<Match> ranking) {
        Set<Long> known = Set.copyOf(latest);
        var others = new ArrayList<Match>();
        var othersBeforeKnown = new ArrayList<Integer>();
        for (Match match : ranking) {
            if (known.contains(hash(match))) {
                othersBeforeKnown.add(others.size());
            } else {
                others.add(match);
            }
        }
        int given = (int) Math.min(earlier, others.size());
        boolean isShifted = given < earlier || sum(others.subList(0, given)) != digest;
        if (isShifted && !othersBeforeKnown.isEmpty()) {
            // Few of the latest hits will have moved, so the middle one still lies between the earlier and the later
            // ones.
            given = othersBeforeKnown.get(othersBeforeKnown.size() / 2);
        }
        var fitted = new Trail(given, sum(others.subList(0, given)), latest, total);
        return new Remainder(others.subList(given, others.size()), fitted, isShifted);
    }

    void write(ValueWriter out) {
        out.count(earlier).count(digest).each(latest, out::count).count(total);
    }

    static Trail read(ValueReader in) {
        var trail = new Trail(in.count(), in.count(), in.each(in::count), in.count());
        Objects.checkIndex(trail.earlier, Long.MAX_VALUE / 2);
        return trail;
    }

    private static long sum(List<Match> matches) {
        return matches.stream().mapToLong(Trail::hash).sum();
    }

    private static long hash(Match match) {
        return UUID.nameUUIDFromBytes(match.place().key().getBytes(UTF_8)).getLeastSignificantBits()
                & ((1L << HASH_BITS) - 1);
    }
}
