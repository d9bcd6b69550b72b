package dev.millrace.acceptance.docs;

import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's pages, named by their paths from the root. */
final class Manual {
    private static final Pattern FENCED = Pattern.compile("(?ms)^( *)```(\\w*)\n(.*?)^\\1```$");

    private Manual() {}

    static List<String> pages() {
        try (Stream<Path> docs = Files.list(Project.root().resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "examples/README.md"),
                            docs.map(file -> "docs/" + file.getFileName()).sorted())
                    .filter(page -> page.endsWith(".md"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(String file) {
        try {
            return Files.readString(Project.root().resolve(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a page without its blocks. */
    static String prose(String page) {
        return FENCED.matcher(read(page)).replaceAll("");
    }

    static List<Block> blocksOf(String page) {
        String text = read(page);
        return FENCED.matcher(text)
                .results()
                .map(found -> {
                    String before = text.substring(0, found.start());
                    String prose = before.stripTrailing();
                    return new Block(
                            page,
                            (int) before.lines().count() + 1,
                            prose.substring(prose.lastIndexOf('\n') + 1),
                            found.group(2),
                            found.group(3).indent(-found.group(1).length()));
                })
                .toList();
    }

    static Stream<Block> blocksIn(String language) {
        return pages().stream()
                .flatMap(page -> blocksOf(page).stream())
                .filter(block -> block.language().equals(language));
    }
}
