package dev.millrace.testkit;

import dev.millrace.Millrace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a throwaway {@link Millrace} as a parameter. It runs in a temporary directory, which is deleted
 * afterwards. Needs {@code millrace-embedded}.
 *
 * <p>In an instance field the extension gives each test an instance of its own. In a static field all tests of the class
 * share one.
 *
 * <pre>
 * &#64;RegisterExtension
 * final MillraceExtension extension = MillraceExtension.of(Millrace.builder().view(orders));
 *
 * &#64;Test
 * void anOrderCanBeFound(Millrace millrace) { ... }
 * </pre>
 */
public final class MillraceExtension implements BeforeAllCallback, ParameterResolver {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(MillraceExtension.class);

    private final Millrace.Builder builder;

    private MillraceExtension(Millrace.Builder builder) {
        this.builder = builder;
    }

    /** Returns an extension that starts this builder, with a data directory of its own. */
    public static MillraceExtension of(Millrace.Builder builder) {
        return new MillraceExtension(builder);
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        instance(context);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Millrace.class;
    }

    @Override
    public Millrace resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return instance(context);
    }

    /** A test's store shows what its class's store holds. Each closes its own values, the last first. */
    private Millrace instance(ExtensionContext context) {
        ExtensionContext.Store store = context.getStore(NAMESPACE.append(this));
        Path data = store.computeIfAbsent(Directory.class, type -> Directory.create(), Directory.class)
                .path();
        return store.computeIfAbsent(Millrace.class, type -> builder.data(data).start(), Millrace.class);
    }

    private record Directory(Path path) implements AutoCloseable {
        static Directory create() {
            try {
                return new Directory(Files.createTempDirectory("millrace"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() throws IOException {
            try (Stream<Path> files = Files.walk(path)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
