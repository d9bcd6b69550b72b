package dev.millrace.acceptance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's Java. A block is a whole program, or else statements for {@code Snippets.template}, or a quotation. */
class JavaSnippetsTest {
    /** The other pages' blocks name servers and addresses that are not here, so they are only compiled. */
    private static final Set<String> RUN =
            Set.of("docs/java.md", "docs/deciding.md", "docs/collections.md", "docs/consumers.md");

    /** The pages whose blocks need a framework, each with the tests from which it takes them. */
    private static final Map<String, List<String>> QUOTING = Map.of(
            "docs/spring.md", List.of("millrace-spring-boot-starter/src/test/java/dev/millrace/spring/MailerTest.java"),
            "docs/testing.md",
                    List.of(
                            "examples/orders-service/src/test/java/dev/millrace/examples/orders/OrdersViewTest.java",
                            "examples/course-enrolment/src/test/java/dev/millrace/examples/courses/EnrolmentTest.java"));

    /** Begins a block that declares what other blocks use. */
    private static final Pattern SHARED = Pattern.compile("record |View<Order> orders ");

    @TempDir
    static Path directory;

    @BeforeAll
    static void compile() throws IOException {
        var members = new StringBuilder();
        var calls = new StringBuilder();
        for (Block block : Manual.blocksIn("java").toList()) {
            String method = block.toString().replaceAll("\\W", "_") + "()";
            if (block.page().equals("README.md")) {
                Files.writeString(directory.resolve("Shop.java"), block.text());
            } else if (SHARED.matcher(block.text()).lookingAt()) {
                members.append(block.text());
            } else if (!QUOTING.containsKey(block.page())) {
                members.append("void %s throws Exception {%n%s}%n".formatted(method, block.text()));
                calls.append(RUN.contains(block.page()) ? method + ";\n" : "");
            }
        }
        Path snippets = Files.writeString(
                directory.resolve("Snippets.java"),
                Manual.read("acceptance/src/test/resources/docs/Snippets.template")
                        .replace("$calls", calls)
                        .replace("$members", members));
        var messages = new StringWriter();
        var out = new PrintWriter(messages, true);
        String shop = directory.resolve("Shop.java").toString();
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(out, out, "-proc:none", "-encoding", "UTF-8", shop, snippets.toString()))
                .as("%s", messages)
                .isZero();
    }

    @Test
    void theProgramInTheReadmePrintsWhatItsCommentsSay(@TempDir Path work) throws Exception {
        List<String> promised = Pattern.compile("println.*// (.*)")
                .matcher(Files.readString(directory.resolve("Shop.java")))
                .results()
                .map(comment -> comment.group(1))
                .toList();

        List<String> printed = run("Shop", work).lines().toList();

        assertThat(printed.get(0)).contains("INFO", "has started", "log: embedded", "millrace-data");
        assertThat(printed.subList(1, printed.size())).isNotEmpty().isEqualTo(promised);
    }

    @Test
    void theSnippetsThatNeedNoServerRunWithNoFailureOrWarning(@TempDir Path work) throws Exception {
        assertThat(run("Snippets", work)).doesNotContain("WARN", "ERROR");
    }

    @Test
    void quotationsAreTrueToTheirTests() {
        assertThat(Manual.blocksIn("java").filter(block -> QUOTING.containsKey(block.page())))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(QUOTING.get(block.page()).stream()
                                .map(Manual::read)
                                .collect(Collectors.joining())
                                .replaceAll("\\s", ""))
                        .contains(Arrays.stream(block.text().split("\n\n", -1))
                                .map(paragraph -> paragraph.replaceAll("\\s", ""))
                                .toList()));
    }

    private static String run(String main, Path work) throws Exception {
        return new Terminal(work)
                .run("./java -cp \"$CLASSPATH:" + directory + "\" " + main)
                .ok();
    }
}
