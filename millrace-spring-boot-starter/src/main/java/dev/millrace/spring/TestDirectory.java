package dev.millrace.spring;

import dev.millrace.internal.concurrent.Lazy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.util.FileSystemUtils;

/** A data directory for one context of Spring's test framework, which keeps several open at once. */
final class TestDirectory implements DisposableBean {
    static final String BEAN = "millraceTestDirectory";

    private final Lazy<Path> path = new Lazy<>(TestDirectory::create);

    Path path() {
        return path.get();
    }

    @Override
    public void destroy() throws IOException {
        FileSystemUtils.deleteRecursively(path.ifOpen().orElse(null));
    }

    private static Path create() {
        try {
            return Files.createTempDirectory("millrace");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
