package dev.millrace.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Digests the class files of a class and of all that it uses from its own jar or directory, directly or not. So a snapshot is
 * voided by any change to the application's code that could have made it, without anyone raising a version.
 */
final class CodeDigest {

    /** Stands for code that cannot be told from other code, so that its snapshots last only as long as the process. */
    static final String THIS_PROCESS = UUID.randomUUID().toString();

    /** Beyond this many, the classes that lie farthest away are left out. */
    private static final int MOST_CLASSES = 2_000;

    private static final ClassValue<String> DIGESTS = new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
            return type.getClassLoader() == null || type.isArray() ? type.getName() : digest(type);
        }
    };

    private static final ClassValue<Optional<String>> HOMES = new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
            return Optional.ofNullable(type.getClassLoader())
                    .map(loader -> homeOf(loader, type.getName().replace('.', '/')));
        }
    };

    private CodeDigest() {}

    /** Returns whether two classes come from one jar or directory. */
    static boolean areTogether(Class<?> one, Class<?> other) {
        return HOMES.get(one).equals(HOMES.get(other)) && one.getClassLoader() != null;
    }

    static String of(Class<?> type) {
        return DIGESTS.get(type);
    }

    /** Returns a short, stable name for a text. */
    static String ofText(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    private static String digest(Class<?> type) {
        String first = type.getName().replace('.', '/');
        ClassLoader loader = type.getClassLoader();
        String home = homeOf(loader, first);
        if (home == null) {
            return THIS_PROCESS + first + System.identityHashCode(type);
        }
        var digests = new StringBuilder();
        Set<String> seen = new HashSet<>(List.of(first));
        Deque<String> unread = new ArrayDeque<>(seen);
        for (int count = 0; count < MOST_CLASSES && !unread.isEmpty(); count++) {
            byte[] bytes = read(loader, unread.remove());
            digests.append(UUID.nameUUIDFromBytes(bytes));
            for (String name : namesIn(bytes)) {
                if (seen.add(name) && home.equals(homeOf(loader, name))) {
                    unread.add(name);
                }
            }
        }
        return ofText(digests.toString());
    }

    /** Returns the address of the jar or directory that a class comes from. */
    private static @Nullable String homeOf(ClassLoader loader, String name) {
        URL file = name.startsWith("java/") ? null : loader.getResource(name + ".class");
        if (file == null) {
            return null;
        }
        String home = file.toString();
        for (int depth = name.split("/", -1).length; depth > 0; depth--) {
            home = home.substring(0, Math.max(0, home.lastIndexOf('/')));
        }
        return home;
    }

    private static byte[] read(ClassLoader loader, String name) {
        try (InputStream in = requireNonNull(loader.getResourceAsStream(name + ".class"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the classes that a class file's constant pool names; see section 4.4 of the JVM's specification. */
    private static List<String> namesIn(byte[] classFile) {
        try (var in = new DataInputStream(new ByteArrayInputStream(classFile))) {
            in.skipNBytes(8);
            var texts = new String[in.readUnsignedShort()];
            List<Integer> classes = new ArrayList<>();
            for (int i = 1; i < texts.length; i++) {
                switch (in.readUnsignedByte()) {
                    case 1 -> texts[i] = in.readUTF();
                    case 7 -> classes.add(in.readUnsignedShort());
                    case 8, 16, 19, 20 -> in.skipNBytes(2);
                    case 15 -> in.skipNBytes(3);
                    case 5, 6 -> {
                        in.skipNBytes(8);
                        i++;
                    }
                    default -> in.skipNBytes(4);
                }
            }
            return classes.stream()
                    .map(index -> texts[index])
                    .filter(name -> !name.startsWith("["))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
