package dev.millrace.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionTest {
    private static final List<Position> ASCENDING = List.of(
            Position.START,
            new Position(0, 1),
            new Position(9, 0),
            new Position(10, 0),
            new Position(10, 15),
            new Position(10, 16),
            new Position(10, Integer.MAX_VALUE),
            new Position(11, 0),
            new Position(1L << 53, 0),
            Position.END);

    @Test
    void textSortsAsPositionsDoAndReadsBack() {
        assertThat(ASCENDING).isSorted();
        assertThat(ASCENDING.stream().map(Position::toString).toList())
                .isSorted()
                .map(Position::parse)
                .isEqualTo(ASCENDING);
        assertThat(Json.of(new Position(10, 0))).hasToString("\"000000000000000a\"");
        assertThat(Json.of(Position.END).as(Position.class)).isEqualTo(Position.END);
    }

    @Test
    void nextCarriesAndStopsAtTheEnd() {
        assertThat(new Position(10, 15).next()).isEqualTo(new Position(10, 16));
        assertThat(new Position(10, Integer.MAX_VALUE).next()).isEqualTo(new Position(11, 0));
        assertThat(Position.END.next()).isEqualTo(Position.END);
    }

    @Test
    void aReadFromBetweenWholePositionsStartsAtTheNeighbourAhead() {
        assertThat(ASCENDING.subList(0, 5))
                .map(at -> at.firstWhole(Direction.FORWARD))
                .containsExactly(1L, 1L, 9L, 10L, 11L);
        assertThat(ASCENDING.subList(0, 5))
                .map(at -> at.firstWhole(Direction.BACKWARD))
                .containsExactly(0L, 0L, 9L, 10L, 10L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "1",
                "head",
                "8000000000000000",
                "000000000000000A",
                "000000000000000a80000000",
                "000000000000000a1"
            })
    void otherTextIsRefused(String text) {
        assertThatThrownBy(() -> Position.parse(text)).hasFieldOrPropertyWithValue("code", Code.INVALID_INPUT);
    }
}
