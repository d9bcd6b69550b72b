package dev.millrace.spi.grid;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.log.Position;
import dev.millrace.spi.grid.MarkChange.Advance;
import dev.millrace.spi.grid.MarkChange.Loaded;
import dev.millrace.spi.grid.MarkChange.Plant;
import dev.millrace.spi.grid.MarkChange.RaiseFloor;
import dev.millrace.spi.grid.MarkChange.Reflect;
import dev.millrace.spi.grid.MarkChange.TakeTicket;
import dev.millrace.spi.grid.MarkChange.Unload;
import dev.millrace.view.Revision;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarkTest {
    private static final Mark LOADING = new Mark(1, false, Position.START, 0, 0, Position.START);
    private static final Mark AT_TEN = new Mark(1, true, at(10), 7, 5, at(12));

    private static Position at(long major) {
        return new Position(major, 0);
    }

    @Test
    void onlyALoadedMarkCoversAndOnlyUpToItsWatermark() {
        assertThat(Mark.covers(null, Position.START)).isFalse();
        assertThat(Mark.covers(LOADING, Position.START)).isFalse();
        assertThat(Mark.covers(AT_TEN, at(10))).isTrue();
        assertThat(Mark.covers(AT_TEN, at(10).next())).isFalse();
    }

    @Test
    void aWriteNeedsTheTokenAndTheFloor() {
        assertThat(Mark.admits(null, 1, new Revision(5))).isFalse();
        assertThat(Mark.admits(AT_TEN, 2, new Revision(5))).isFalse();
        assertThat(Mark.admits(AT_TEN, 1, new Revision(4))).isFalse();
        assertThat(Mark.admits(AT_TEN, 1, new Revision(5))).isTrue();
    }

    @Test
    void onlyPlantingMakesAMarkAndItKeepsOneThatIsThere() {
        assertThat(new Plant(1).apply(null)).isEqualTo(LOADING);
        assertThat(new Plant(2).apply(AT_TEN)).isEqualTo(AT_TEN);
        assertThat(List.of(
                        new Loaded(1, at(1)),
                        new Advance(1, at(0), at(1)),
                        new TakeTicket(1),
                        new RaiseFloor(1, 1),
                        new Reflect(1, at(1)),
                        new Unload(1)))
                .allSatisfy(change -> assertThat(change.apply(null)).isNull());
    }

    @Test
    void aWriterWithAnOldTokenChangesNothing() {
        assertThat(List.of(
                        new Loaded(2, at(20)),
                        new Advance(2, at(10), at(20)),
                        new RaiseFloor(2, 9),
                        new Reflect(2, at(20))))
                .allSatisfy(change -> assertThat(change.apply(AT_TEN)).isEqualTo(AT_TEN));
    }

    @Test
    void aBatchMovesTheWatermarkOnlyIfNothingBeforeItIsMissing() {
        assertThat(new Advance(1, at(10), at(20)).apply(AT_TEN)).isEqualTo(new Mark(1, true, at(20), 7, 5, at(12)));
        assertThat(new Advance(1, at(11), at(20)).apply(AT_TEN)).isEqualTo(AT_TEN);
        assertThat(new Advance(1, Position.START, at(20)).apply(LOADING)).isEqualTo(LOADING);
    }

    @Test
    void aLateChangeLowersNothing() {
        assertThat(List.of(
                        new Loaded(1, at(3)),
                        new Advance(1, at(1), at(3)),
                        new RaiseFloor(1, 2),
                        new Reflect(1, at(11)),
                        new Unload(1)))
                .allSatisfy(change -> assertThat(change.apply(AT_TEN)).isEqualTo(AT_TEN));
    }

    @Test
    void whatEntriesMayReflectRisesLoadedOrNotAndEveryOtherChangeKeepsIt() {
        assertThat(new Reflect(1, at(20)).apply(AT_TEN)).isEqualTo(new Mark(1, true, at(10), 7, 5, at(20)));
        assertThat(new Reflect(1, at(20)).apply(LOADING)).isEqualTo(new Mark(1, false, Position.START, 0, 0, at(20)));
        assertThat(List.of(
                        new Plant(2),
                        new Loaded(1, at(20)),
                        new Advance(1, at(10), at(20)),
                        new TakeTicket(9),
                        new RaiseFloor(1, 9),
                        new Unload(2)))
                .allSatisfy(
                        change -> assertThat(change.apply(AT_TEN).mayReflect()).isEqualTo(at(12)));
    }

    @Test
    void ticketsOnlyRiseAlsoThroughAnUnload() {
        assertThat(new TakeTicket(0).apply(AT_TEN).ticket()).isEqualTo(8);
        assertThat(new TakeTicket(100).apply(AT_TEN).ticket()).isEqualTo(100);
        assertThat(new Unload(2).apply(AT_TEN)).isEqualTo(new Mark(2, false, Position.START, 7, 5, at(12)));
    }
}
