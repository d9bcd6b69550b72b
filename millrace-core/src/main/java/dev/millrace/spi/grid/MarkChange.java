package dev.millrace.spi.grid;

import dev.millrace.log.Position;
import org.jspecify.annotations.Nullable;

/** A change to a partition's {@link Mark}. Each is harmless when it takes effect twice, or late. */
public sealed interface MarkChange {
    /** Returns the mark after the change; null stands for no mark. */
    @Nullable
    Mark apply(@Nullable Mark mark);

    /** Begins a load, unless the partition has a mark already. */
    record Plant(long token) implements MarkChange {
        @Override
        public Mark apply(@Nullable Mark mark) {
            return mark == null ? new Mark(token, false, Position.START, 0, 0, Position.START) : mark;
        }
    }

    /** Ends a load that saw every event up to the watermark. */
    record Loaded(long token, Position watermark) implements MarkChange {
        @Override
        public @Nullable Mark apply(@Nullable Mark mark) {
            if (mark == null || mark.isEvicted() || mark.token() != token) {
                return mark;
            }
            return new Mark(
                    token, true, watermark.max(mark.watermark()), mark.ticket(), mark.floor(), mark.mayReflect());
        }
    }

    /** Records the batch (from, to], in a partition that has everything before it. */
    record Advance(long token, Position from, Position to) implements MarkChange {
        @Override
        public @Nullable Mark apply(@Nullable Mark mark) {
            if (mark == null || mark.token() != token || !Mark.covers(mark, from)) {
                return mark;
            }
            return new Mark(token, true, to.max(mark.watermark()), mark.ticket(), mark.floor(), mark.mayReflect());
        }
    }

    /** Gives out a ticket above all earlier ones, and no lower than {@code atLeast}. */
    record TakeTicket(long atLeast) implements MarkChange {
        @Override
        public @Nullable Mark apply(@Nullable Mark mark) {
            if (mark == null || mark.isEvicted()) {
                return mark;
            }
            long ticket = Math.max(mark.ticket() + 1, atLeast);
            return new Mark(mark.token(), mark.loaded(), mark.watermark(), ticket, mark.floor(), mark.mayReflect());
        }
    }

    /** Refuses, from now on, every write with a revision below {@code floor}. */
    record RaiseFloor(long token, long floor) implements MarkChange {
        @Override
        public @Nullable Mark apply(@Nullable Mark mark) {
            if (mark == null || mark.isEvicted() || mark.token() != token) {
                return mark;
            }
            return new Mark(
                    token,
                    mark.loaded(),
                    mark.watermark(),
                    mark.ticket(),
                    Math.max(floor, mark.floor()),
                    mark.mayReflect());
        }
    }

    /** Announces, before they are written, entries that reflect events up to {@code newest}. */
    record Reflect(long token, Position newest) implements MarkChange {
        @Override
        public @Nullable Mark apply(@Nullable Mark mark) {
            if (mark == null || mark.isEvicted() || mark.token() != token) {
                return mark;
            }
            return new Mark(
                    token, mark.loaded(), mark.watermark(), mark.ticket(), mark.floor(), newest.max(mark.mayReflect()));
        }
    }

    /** Declares the entries untrustworthy until they are loaded again under a new token. */
    record Unload(long token) implements MarkChange {
        @Override
        public @Nullable Mark apply(@Nullable Mark mark) {
            if (mark == null || mark.isEvicted() || mark.token() == token) {
                return mark;
            }
            return new Mark(token, false, Position.START, mark.ticket(), mark.floor(), mark.mayReflect());
        }
    }
}
