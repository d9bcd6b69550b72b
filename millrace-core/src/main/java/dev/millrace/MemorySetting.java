package dev.millrace;

import dev.millrace.failure.Code;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the grid's budget on a member: a share of the heap, or a size. */
final class MemorySetting {

    private static final Pattern FORM =
            Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(%|b|[kmgt](?:i?b|i)?)", Pattern.CASE_INSENSITIVE);

    /** The rest of the heap is for batches, reads and the garbage collector. */
    private static final Logger LOG = LoggerFactory.getLogger(MemorySetting.class);

    /** What a member needs whatever its heap: its libraries, and the largest documents on their way. */
    private static final long FIXED_BYTES = 64 << 20;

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
        if (bytes > heap) {
            throw Code.INVALID_CONFIGURATION.failure("memory is " + text.strip() + ", which is more than the heap of "
                    + (heap >> 20) + " MiB; lower it, or raise the heap with -Xmx");
        }
        // Reads take up to a quarter of the heap, and batches an eighth.
        long most = Math.max(heap / 8, heap / 8 * 5 - FIXED_BYTES);
        if (bytes > most && bytes > heap / 2.0) {
            LOG.warn(
                    "memory is {}, but the grid gets only {} MiB, since other work needs the rest of the heap; raise that with -Xmx",
                    text.strip(),
                    most >> 20);
        }
        return Math.min((long) bytes, most);
    }
}
