package dev.millrace.acceptance.format;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A data directory as one file. */
final class DataZip {
    private DataZip() {}

    /** Leaves out RocksDB's diagnostics, which tell of the machine and hold no data. */
    static void pack(Path data, Path file) throws IOException {
        Files.deleteIfExists(file);
        try (FileSystem zip = FileSystems.newFileSystem(file, Map.of("create", true))) {
            copy(data, zip.getPath("/"), path -> !path.getFileName().toString().startsWith("LOG"));
        }
    }

    static void unpack(Path file, Path data) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            copy(zip.getPath("/"), data, path -> true);
        }
    }

    private static void copy(Path from, Path to, Predicate<Path> wanted) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.filter(Files::isRegularFile).filter(wanted).toList()) {
                Path target = to.resolve(from.relativize(path).toString());
                Files.createDirectories(target.getParent());
                Files.copy(path, target);
            }
        }
    }
}
