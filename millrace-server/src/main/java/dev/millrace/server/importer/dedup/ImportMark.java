package dev.millrace.server.importer.dedup;

import dev.millrace.internal.limit.Limits;
import dev.millrace.server.importer.parse.ImportFile;
import dev.millrace.server.importer.spool.Fingerprints;
import dev.millrace.server.importer.spool.ImportItem;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What each derived id says of the import that wrote it. This is all that a deployment remembers of an import, so the
 * memory is shared, backed up and restored with the log, and cannot disagree with it. It is stored: see {@link Id}.
 *
 * @param digest of the file's events, in any order; see {@link #digestOf}
 * @param records how many the file had
 * @param added how many of them the import set out to write
 * @param name a short hash of the file's name
 * @param round tells apart imports that are otherwise alike
 * @param timed whether an option gave the events their times
 * @param addsAll whether it ran with {@code --repeats add}
 */
public record ImportMark(long digest, long records, long added, long name, long round, boolean timed, boolean addsAll) {
    private static final int FORMAT = 2;
    private static final int RADIX = Character.MAX_RADIX;
    private static final Pattern ID = Pattern.compile("([0-9a-f]{32}-\\d{1,18})(?:\\.i(\\d{1,4})\\.(.*))?");
    private static final Pattern MARK = Pattern.compile("(?:[0-9a-z]{1,12}\\.){5}[0-3](?:\\.[0-9a-z]{1,12})?");

    /**
     * A derived id as the log holds it. In format 1 it is the base alone. Format 2 adds {@code .i2.}, the mark's numbers
     * in base 36, and perhaps {@code written}.
     *
     * @param base as {@link DerivedIds} makes it
     * @param written as in {@link ImportItem.Traits}
     */
    record Id(String base, @Nullable ImportMark mark, long written) {
        /** Returns null for an id that no import derived. */
        static @Nullable Id parse(String id) {
            Matcher parts = ID.matcher(id);
            if (!parts.matches()) {
                return null;
            }
            if (parts.group(2) == null) {
                return new Id(id, null, 0);
            }
            Limits.checkFormat("an earlier import", Integer.parseInt(parts.group(2)), FORMAT);
            if (!MARK.matcher(parts.group(3)).matches()) {
                return null;
            }
            long[] numbers = Arrays.stream(parts.group(3).split("\\.", -1))
                    .mapToLong(number -> Long.parseLong(number, RADIX))
                    .toArray();
            var mark = new ImportMark(
                    numbers[0],
                    numbers[1],
                    numbers[2],
                    numbers[3],
                    numbers[4],
                    (numbers[5] & 1) != 0,
                    (numbers[5] & 2) != 0);
            return new Id(parts.group(1), mark, numbers.length > 6 ? numbers[6] : 0);
        }
    }

    /** @param sum of the {@linkplain ImportItem.Traits#content contents} of the records with derived ids */
    static long digestOf(long sum) {
        return sum >>> 13;
    }

    static long nameOf(ImportFile.FileIdentity origin) {
        return Fingerprints.of(origin.name()) >>> 39;
    }

    /** Returns the id under which this import stores an item. */
    public String idOf(ImportItem item) {
        var id = new StringBuilder(item.id()).append(".i").append(FORMAT);
        for (long number : new long[] {digest, records, added, name, round, (timed ? 1 : 0) + (addsAll ? 2 : 0)}) {
            id.append('.').append(Long.toString(number, RADIX));
        }
        if (item.traits().written() != 0) {
            id.append('.').append(Long.toString(item.traits().written(), RADIX));
        }
        return id.toString();
    }
}
