package dev.millrace.jq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.thisptr.jackson.jq.Expression;
import org.junit.jupiter.api.Test;

/**
 * {@link TreeRewriter} finds jackson-jq's nodes and their fields by name. A node that it does not know would run as the
 * library wrote it, perhaps inexact or unbounded. If this fails after an upgrade, decide how to rewrite each node that
 * differs, update {@code nodes.txt}, and raise {@link Jq#DIALECT} if any result changes.
 */
class JacksonJqNodesTest {
    private static final String TREE = "net.thisptr.jackson.jq.internal.tree.";

    @Test
    void everyNodeTypeAndFieldIsKnown() throws Exception {
        List<String> found = new ArrayList<>();
        var library = new File(Expression.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (var jar = new JarFile(library)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName().replace('/', '.');
                if (name.startsWith(TREE) && name.endsWith(".class")) {
                    Class<?> type = Class.forName(name.replaceFirst("\\.class$", ""));
                    if (!type.isAnonymousClass() && !type.isSynthetic() && !type.isInterface() && !type.isEnum()) {
                        found.add(describe(type));
                    }
                }
            }
        }

        try (InputStream known = getClass().getResourceAsStream("nodes.txt")) {
            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(
                            new String(known.readAllBytes(), UTF_8).lines().toList());
        }
    }

    private static String describe(Class<?> type) {
        return type.getName().substring(TREE.length()) + " extends "
                + type.getSuperclass().getSimpleName()
                + Stream.of(type.getDeclaredFields())
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .map(field -> field.getType().getSimpleName() + " " + field.getName())
                        .sorted()
                        .collect(Collectors.joining(", ", " {", "}"));
    }
}
