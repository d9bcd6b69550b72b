package dev.millrace.lucene;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.limit.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.util.IOUtils;

/**
 * The file with an index's format and identity. It is written last and deleted first, so an index exists exactly while
 * this file does.
 */
final class IdentityFile {
    private static final String FILE = "millrace-index";
    private static final int FORMAT = 2;
    private static final Pattern TEXT = Pattern.compile("format (\\d{1,9})\n(.*)\n", Pattern.DOTALL);

    private IdentityFile() {}

    /** Returns the identity of the index in a folder, or nothing if the file is missing or damaged. */
    static Optional<String> read(Path folder) throws IOException {
        try {
            Matcher text = TEXT.matcher(new String(Files.readAllBytes(folder.resolve(FILE)), UTF_8));
            if (!text.matches()) {
                return Optional.empty();
            }
            Limits.checkFormat("the search index in " + folder, Integer.parseInt(text.group(1)), FORMAT);
            return Optional.of(text.group(2));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    static boolean isIn(Path folder) {
        return !Files.notExists(folder.resolve(FILE));
    }

    /** Gives the index in a folder a new identity, and returns that. */
    static String write(Path folder) throws IOException {
        String identity = UUID.randomUUID().toString();
        Path draft = Files.writeString(folder.resolve(FILE + ".new"), "format " + FORMAT + "\n" + identity + "\n");
        IOUtils.fsync(draft, false);
        Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
        IOUtils.fsync(folder, true);
        IOUtils.fsync(folder.resolve(".."), true);
        return identity;
    }

    static void remove(Path folder) throws IOException {
        Files.deleteIfExists(folder.resolve(FILE));
    }
}
