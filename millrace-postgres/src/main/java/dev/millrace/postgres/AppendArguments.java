package dev.millrace.postgres;

import dev.millrace.spi.log.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a batch into the arguments of the log's procedures. */
final class AppendArguments {

    private AppendArguments() {}

    /** Returns whether {@code log2_append_one} can store a batch. */
    static boolean isLoneEvent(Batch batch) {
        return batch.entries().size() == 1
                && batch.guards().size() == 1
                && batch.absent().isEmpty()
                && batch.entries().get(0).tags().isEmpty()
                && batch.entries().get(0).step() == 1
                && !batch.hasNotice();
    }

    /** Returns the arguments of {@code log2_append}, after the log's id and the position seen. */
    static Object[] of(String writer, Batch batch) {
        List<Batch.Guard> guards = batch.guards();
        List<Batch.Entry> entries = batch.entries();
        Stream<Object> events = Stream.of(
                writer,
                guards.stream().map(guard -> guard.stream().value()).toArray(String[]::new),
                guards.stream().mapToLong(Batch.Guard::lowest).toArray(),
                guards.stream().mapToLong(Batch.Guard::highest).toArray(),
                entries.stream()
                        .filter(entry -> mayRepeatUnnoticed(entry, guards.get(entry.guard())))
                        .map(entry -> LogSchema.key(batch.streamOf(entry), entry.id()))
                        .toArray(String[]::new),
                entries.stream().mapToInt(entry -> entry.guard() + 1).toArray(),
                entries.stream().mapToInt(Batch.Entry::step).toArray(),
                entries.stream().map(entry -> batch.streamOf(entry).value()).toArray(String[]::new),
                entries.stream().map(Batch.Entry::id).toArray(String[]::new),
                entries.stream().map(Batch.Entry::body).toArray(byte[][]::new));
        // No event has a position with a second part, nor the position -1.
        Stream<Object> absent = TagSchema.arguments(batch.absent(), after -> after.minor() == 0 ? after.major() : -1);
        return Stream.concat(Stream.concat(events, tagsOf(entries)), absent).toArray();
    }

    private static Stream<Object> tagsOf(List<Batch.Entry> entries) {
        List<String> tags = new ArrayList<>();
        IntStream.Builder numbers = IntStream.builder();
        List<String> types = new ArrayList<>();
        for (int i = 0; i < entries.size(); i++) {
            for (String tag : entries.get(i).tags()) {
                tags.add(tag);
                numbers.add(i + 1);
                types.add(entries.get(i).type());
            }
        }
        return Stream.of(tags.toArray(String[]::new), numbers.build().toArray(), types.toArray(String[]::new));
    }

    /**
     * The index of ids refuses any repeat, but only by an error that leaves dead rows behind. So the ids are looked for
     * first, unless an exact version is expected, which a retry no longer meets.
     */
    private static boolean mayRepeatUnnoticed(Batch.Entry entry, Batch.Guard guard) {
        return !entry.isIdFresh() && guard.lowest() != guard.highest();
    }
}
