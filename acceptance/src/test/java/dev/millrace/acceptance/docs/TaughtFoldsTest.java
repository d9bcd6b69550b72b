package dev.millrace.acceptance.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.jq.Jq;
import dev.millrace.json.Json;
import dev.millrace.log.NewEvent;
import dev.millrace.testkit.ViewScenario;
import dev.millrace.view.View;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** People copy the folds of orders that the manual and the demo show, so each must stand what a real shop sends. */
class TaughtFoldsTest {
    private static final String DEMO = "millrace-server/src/main/java/dev/millrace/server/demo/Shop.java";
    private static final Pattern FOLD = Pattern.compile("fold: \\|\n( +)(.*\"Placed\".*\n(?:\\1.*\n)*)");

    private static final NewEvent PLACED = NewEvent.of("Placed", Map.of("customer", "ada"));
    private static final NewEvent PAID = NewEvent.of("Paid", Map.of("amount", 5));
    private static final NewEvent CANCELLED = NewEvent.of("Cancelled", Map.of());
    private static final NewEvent UNKNOWN = NewEvent.of("Shipped", Map.of());

    static Stream<Named<String>> folds() {
        return Stream.concat(Manual.pages().stream(), Stream.of(DEMO))
                .flatMap(
                        page -> FOLD.matcher(Manual.read(page)).results().map(found -> Named.of(page, found.group(2))));
    }

    @Test
    void theFoldsAreFound() {
        assertThat(folds().map(Named::getName)).contains("README.md", "docs/tutorial.md", "docs/views.md", DEMO);
    }

    @ParameterizedTest
    @MethodSource("folds")
    void anUnknownEventKeepsAnOrderAndAPaymentMakesNone(String fold) {
        ViewScenario<Json> shop = ViewScenario.of(View.of("orders", Json.class).fold(Jq.fold(fold)))
                .given("kept", PLACED, PAID, UNKNOWN, PAID)
                .given("cancelled", PLACED, CANCELLED, PAID, UNKNOWN)
                .given("never-placed", PAID);

        assertThat(shop.problems()).isEmpty();
        assertThat(shop.documents()).containsOnlyKeys("kept");
        assertThat(shop.documents().get("kept").toString()).contains("\"customer\":\"ada\"", "\"paid\":10");
    }
}
