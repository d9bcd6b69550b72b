package dev.millrace.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import dev.millrace.server.importer.spool.Fingerprints;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes, measures and reads a backup's files of JSON Lines. */
final class BackupFiles {
    private static final int BUFFER_BYTES = 1 << 16;

    private BackupFiles() {}

    /** Writes a new file of the values that a source supplies, syncs it, and measures it as it reads back. */
    static Manifest.FileSummary write(Path file, Consumer<Consumer<Json>> source) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            var out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
            source.accept(json -> {
                try {
                    out.write(json.bytes());
                    out.write('\n');
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            out.flush();
            channel.force(true);
        }
        return measure(file);
    }

    static Manifest.FileSummary measure(Path file) throws IOException {
        MessageDigest digest = Fingerprints.sha256();
        byte[] buffer = new byte[BUFFER_BYTES];
        long lines = 0;
        long bytes = 0;
        try (InputStream in = Files.newInputStream(file)) {
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                digest.update(buffer, 0, length);
                bytes += length;
                for (int i = 0; i < length; i++) {
                    lines += buffer[i] == '\n' ? 1 : 0;
                }
            }
        }
        return new Manifest.FileSummary(lines, bytes, HexFormat.of().formatHex(digest.digest()));
    }

    /** Returns the values of a file that has been checked. The caller closes the stream. */
    @SuppressWarnings("StreamResourceLeak")
    static Stream<JsonObject> read(Path file) throws IOException {
        return Files.lines(file).map(line -> JsonObject.of(Json.trusted(line.getBytes(UTF_8))));
    }
}
