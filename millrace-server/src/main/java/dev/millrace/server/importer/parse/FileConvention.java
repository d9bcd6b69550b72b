package dev.millrace.server.importer.parse;

import dev.millrace.failure.MillraceException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A choice that holds for a whole file, such as its decimal mark. An option settles it, or else the first value that can
 * be read in only one way.
 */
public final class FileConvention<T extends Enum<T>> {
    private final String matter;
    private final LongSupplier line;
    private final boolean given;
    private @Nullable T settled;
    private String witness = "";
    private @Nullable T assumed;
    private @Nullable MillraceException doubt;

    /** @param line gives the line that is being read */
    public FileConvention(String matter, @Nullable T option, LongSupplier line) {
        this.matter = matter;
        this.line = line;
        this.given = option != null;
        this.settled = option;
    }

    /** Returns what an option chose, if one did. */
    @Nullable
    T option() {
        return given ? settled : null;
    }

    /** Records a value that can be read in only one way, and refuses it if an earlier one showed another. */
    public void show(T choice, String value) {
        if (settled == null) {
            settled = choice;
            witness = BadRecord.quote(value) + " on line " + line.getAsLong();
        } else if (settled != choice) {
            throw new BadRecord(BadRecord.quote(value) + " and " + witness + " differ in " + matter
                    + "; write them all in one way");
        }
    }

    /**
     * Returns how to read a value that could mean two things, which is provisional until the file has settled it.
     *
     * @param question the error to give if it never does; null to keep the usual choice
     */
    T choose(T usual, @Nullable Supplier<String> question) {
        if (settled != null) {
            return settled;
        }
        assumed = usual;
        if (doubt == null && question != null) {
            doubt = BadRecord.at(line.getAsLong(), 0, new BadRecord(question.get()));
        }
        return usual;
    }

    /**
     * Returns, at the end of the file, whether a provisional choice was wrong, so that the file must be read again.
     *
     * @throws MillraceException if a value is still in doubt
     */
    public boolean wasMisread() {
        if (settled == null && doubt != null) {
            throw doubt;
        }
        return settled != null && assumed != null && assumed != settled;
    }
}
