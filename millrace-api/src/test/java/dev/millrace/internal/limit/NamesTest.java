package dev.millrace.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.NullSource;

class NamesTest {
    static Stream<String> validIds() {
        return Stream.of("a", "...", " ", "a/#@%+", "a".repeat(512), "\u00E9".repeat(256), "\uD83D\uDE00".repeat(128));
    }

    static Stream<String> invalidIds() {
        return Stream.of(
                "",
                ".",
                "..",
                "a\n",
                "\0",
                "\u007F",
                "\u0085",
                "\uD83D",
                "\uDE00\uD83D",
                "\uD83Dx",
                "a".repeat(513),
                "\u20AC".repeat(171),
                "\uD83D\uDE00".repeat(128) + "a");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("validIds")
    void anIdIsAnyTextOfUpTo512Bytes(String id) {
        assertThat(Names.checkId("key", id)).isEqualTo(id);
        assertThat(Names.isId(id)).isTrue();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("invalidIds")
    @NullSource
    void anInvalidIdIsRefusedByItsRole(String id) {
        assertThatThrownBy(() -> Names.checkId("key", id))
                .hasFieldOrPropertyWithValue("code", Code.INVALID_INPUT)
                .hasMessageStartingWith("the key ");
    }

    @Test
    void aNameIsSafeInAnyStore() {
        assertThat(Names.checkName("view", "Orders_2-b")).isEqualTo("Orders_2-b");
        for (String name : List.of("", "1a", "a.b", "a b", "a\"", "a\n", "\u00E9", "a".repeat(49))) {
            assertThatThrownBy(() -> Names.checkName("view", name))
                    .hasFieldOrPropertyWithValue("code", Code.INVALID_CONFIGURATION);
        }
    }
}
