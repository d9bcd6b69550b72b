package dev.millrace.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.server.cli.Main;
import dev.millrace.view.Part;
import dev.millrace.view.ViewControl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Operating views. */
@ExtendWith(Desk.Shared.class)
class ConsoleViewsTest {
    private final Desk desk;
    private final Browser browser;

    ConsoleViewsTest(Desk desk) {
        this.desk = desk;
        this.browser = desk.browser;
    }

    @Test
    void theCommandOnTheEmptyPageWorksAsPrinted(@TempDir Path directory) throws Exception {
        Files.writeString(directory.resolve("millrace.yaml"), "views: {first: {streams: first, fold: latest}}");
        desk.signIn("admin", "views");
        browser.sees(".empty", "MILLRACE_TOKEN", "millrace apply");

        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Stream.of(browser.text(".empty code").split(" ", -1)).skip(1).forEach(command::add);
        ProcessBuilder shell =
                new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        shell.environment().put("MILLRACE_TOKEN", "admin");
        Process apply = shell.start();
        String output = new String(apply.getInputStream().readAllBytes(), UTF_8);

        assertThat(apply.waitFor()).as(output).isZero();
        browser.sees("article", "first", "generation 1");
    }

    @Test
    void aTokenGetsOnlyTheButtonsThatItCoversAndCanBeTakenAway() {
        desk.apply("guarded", 1, "fold: latest\nsearch: true");
        desk.signIn("read", "view?view=guarded");
        browser.press("Sign out");
        browser.sees("h1", "Sign in");
        assertThat(browser.evaluate("sessionStorage.length")).isEqualTo(0L);
        assertThat(browser.text("body")).doesNotContain("guarded");
        browser.type("token", "wrong");
        browser.press("Use token");
        browser.sees("main", "does not know that token");
        browser.type("token", "read");
        browser.press("Use token");

        browser.sees("article", "generation 1");
        assertThat(browser.pressable()).containsExactly("Dark", "Sign out");
        desk.open("erasures");
        browser.sees("main", "Receipts");
        assertThat(browser.pressable()).containsExactly("Dark", "Sign out");
        desk.open("collection?collection=requests");
        browser.sees("main", "New document");
        assertThat(browser.pressable()).doesNotContain("New document");

        Object light = browser.evaluate("getComputedStyle(document.documentElement).backgroundColor");
        browser.press("Dark");
        assertThat(browser.evaluate("getComputedStyle(document.documentElement).backgroundColor"))
                .isNotEqualTo(light);
        browser.press("Light");
    }

    @Test
    void aPartIsPausedResumedAndThrottled() {
        ViewControl view = desk.apply("paced", 1, "fold: latest\nsearch: true");
        desk.awaitCurrent("paced");
        desk.signIn("admin", "views");

        browser.press("Pause folding");
        browser.sees("article", "Paused", "Resume folding");
        desk.append("paced-1", "Noted", "{}");
        browser.sees("article", "1 event behind");
        browser.sees(".chart + .chart .figure", "1");
        browser.press("Resume folding");
        browser.press("Pause indexing");
        browser.sees("article", "Resume indexing", "Pause folding");
        assertThat(view.status().paused()).containsExactly(Part.SEARCH);
        browser.press("Resume indexing");
        browser.seesNo("article", "Paused");

        browser.press("Throttle");
        browser.choose("part", "Builds");
        browser.type("rate", "500");
        browser.agree("Throttle");
        browser.sees("article", "The next build: at most 500/s");
        browser.hasFocusOn("button");
        view.pause(Part.BUILD);
        view.rebuild();
        browser.sees(".build", "Paused", "at most 500/s");
        browser.press("Resume build");
        browser.sees("article", "· generation 2");
    }

    @Test
    void anOrderNamesItsGenerationAndActsOnNoOther() {
        IntConsumer apply =
                version -> desk.apply("built", version, "fold: '{n: " + version + "}'\nsearch: true\nswitch: manual");
        apply.accept(1);
        apply.accept(2);
        ViewControl view = desk.millrace.control("built");
        desk.signIn("admin", "views");
        browser.sees(".build", "Held", "generation 2", "held because the view's switch is manual");

        browser.press("Switch");
        browser.sees("dialog h2", "built, generation 2 (version 2)");
        apply.accept(3);
        browser.sees(".build", "Held", "generation 3");
        browser.press("Switch");
        browser.sees("dialog [role=alert]", "generation 3 (version 3), not 2");
        assertThat(view.status().version()).isEqualTo(1);
        browser.press("Close");
        browser.confirm("Switch", "generation 3 (version 3) goes live");
        browser.sees("article", "version 3 · generation 3");
        browser.hasFocusOn("article");

        browser.press("Rebuild");
        browser.press("Not now");
        browser.hasFocusOn("button");
        assertThat(view.status().building()).isNull();
        browser.confirm("Rebuild", "generation 1 (version 1) is deleted");
        browser.sees(".build", "generation 4");
        browser.hasFocusOn("article *");
        browser.confirm("Cancel build", "generation 4 (version 3)");
        browser.confirm("Reindex", "generation 1 (version 1) is deleted");
        browser.sees(".build", "generation 5");
        browser.confirm("Cancel build", "generation 5 (version 3)");
        browser.confirm("Roll back", "generation 1 (version 1)");
        browser.sees("article", "version 1 · generation 1");
    }

    @Test
    void allProblemsCanBeSeenAndABuildsComeFirstAndAreItsOwn() {
        desk.appendAll(210, i -> "failing-" + i, i -> "{\"n\":" + i + "}");
        IntConsumer apply = version -> desk.apply(
                "failing",
                version,
                "fold: 'if $event.data.n < 205 or %d > 1 then error(\"cause %d\") else {} end'"
                        .formatted(version, version));
        apply.accept(1);
        desk.awaitCurrent("failing");
        desk.signIn("admin", "view?view=failing");
        String live = "[aria-label=Problems] ";
        String build = "[aria-label='Problems of the build'] ";
        browser.sees(live, "205 problems");
        browser.seesNo(live, "Loading");
        for (int shown = 50; shown < 205; shown += 50) {
            browser.seesRows(shown);
            browser.press("Show more");
        }
        browser.seesRows(205);

        apply.accept(2);
        browser.sees(".build", "Held", "210 problems");
        browser.sees(build, "210 problems in generation 2", "cause 2");
        assertThat(browser.text("main")).containsSubsequence("cause 2", "cause 1");
        apply.accept(3);
        browser.sees(build, "210 problems in generation 3", "cause 3");
        assertThat(browser.text(build)).doesNotContain("cause 2");

        desk.append("failing-more", "Noted", "{\"n\":0}");
        browser.sees(live, "206 problems", "This list has changed");
        browser.press("Refresh");
        browser.seesCount(live + "tbody tr", 50);

        browser.press("Verify");
        browser.sees("[aria-label=Verification]", "generation 1 (version 1) had no differences in 211 keys");
        browser.follow("Definition", "failing");
        browser.sees("main", "The live generation 1", "error(\"cause 1\")");
    }

    @Test
    void theProblemsFollowTheServerWhileTheirNumberStaysTheSame() {

        desk.apply("swap", 1, "fold: latest\nfields: {n: number}");
        desk.append("swap-1", "Noted", "{\"n\":\"many\"}");
        desk.signIn("read", "view?view=swap");
        browser.sees("[aria-label=Problems]", "1 problem", "swap-1");

        desk.appendAll(2, i -> "swap-" + (i + 1), i -> i == 0 ? "{\"n\":1}" : "{\"n\":\"many\"}");

        browser.sees("[aria-label=Problems]", "1 problem", "swap-2");
        browser.seesNo("[aria-label=Problems]", "swap-1");
    }
}
