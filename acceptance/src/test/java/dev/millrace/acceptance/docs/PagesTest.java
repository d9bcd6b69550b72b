package dev.millrace.acceptance.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.millrace.server.config.Configuration;
import dev.millrace.testsupport.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PagesTest {
    /** Begins the settings of Kubernetes, Prometheus and Spring. */
    private static final Pattern OTHER_PROGRAMS = Pattern.compile("rules:|scrape_configs:|management\\.");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

    static Stream<Block> settings() {
        return Manual.blocksIn("yaml")
                .filter(block -> !OTHER_PROGRAMS.matcher(block.text()).lookingAt());
    }

    /** Loading starts nothing, so none of the servers that a block names is called. */
    @ParameterizedTest
    @MethodSource("settings")
    void settingsAreAccepted(Block block, @TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("millrace.yaml"), block.text());
        Map<String, String> environment = new HashMap<>();
        VARIABLE.matcher(block.text()).results().forEach(found -> environment.put(found.group(1), found.group(1)));

        assertThatCode(() -> Configuration.load(file, environment)).doesNotThrowAnyException();
    }

    @Test
    void everyRelativeLinkLeadsToAFileAndItsHeading() {
        List<String> broken = Manual.pages().stream()
                .flatMap(page -> LINK.matcher(Manual.prose(page))
                        .results()
                        .filter(link -> !leadsSomewhere(page, link))
                        .map(link -> page + " " + link.group()))
                .toList();

        assertThat(broken).isEmpty();
    }

    private static boolean leadsSomewhere(String page, MatchResult link) {
        String target = link.group(1).isEmpty()
                ? page
                : Path.of(page).resolveSibling(link.group(1)).toString();
        return Files.exists(Project.root().resolve(target))
                && (link.group(2) == null || anchors(target).contains(link.group(2)));
    }

    private static List<String> anchors(String page) {
        return HEADING.matcher(Manual.prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
