package dev.millrace;

import dev.millrace.failure.Code;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the grid's budget on a member: a share of the heap, or a size. */
final class MemorySetting {

    private static final Pattern FORM =
            Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(%|b|[kmgt](?:i?b|i)?)", Pattern.CASE_INSENSITIVE);

    /** The rest of the heap is for batches, reads and the garbage collector. */
    private static final int LARGEST_PERCENT = 75;

    private MemorySetting() {}

    static long bytesOf(String text, long heap) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "memory must be a share of the heap such as 50%, or a size with its unit such as 2GiB");
        }
        String unit = form.group(2).toLowerCase(Locale.ROOT);
        // As in the JVM's own options, 2g and 2GB are 2GiB too.
        double bytes = Double.parseDouble(form.group(1))
                * (unit.equals("%") ? heap / 100.0 : Math.pow(1024, "bkmgt".indexOf(unit.charAt(0))));
        if (bytes > heap / 100.0 * LARGEST_PERCENT) {
            throw Code.INVALID_CONFIGURATION.failure("memory is " + text.strip() + ", which is over " + LARGEST_PERCENT
                    + "% of the heap of " + (heap >> 20)
                    + " MiB and would leave too little for other work; lower it, or raise the heap with -Xmx");
        }
        return (long) bytes;
    }
}
