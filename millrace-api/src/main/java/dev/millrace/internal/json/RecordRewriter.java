package dev.millrace.internal.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.millrace.internal.limit.Limits;
import dev.millrace.json.Json;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Does what {@link Mapping#write} does for a {@linkplain PlainRecords plain record} that is written again and again, but leaves out
 * the items of its lists that have been through that before. So adding to a long list does not cost the JSON of all of it.
 *
 * <p>An item is left out only if it is the very object that was read back, cannot change, and came back the same in every field.
 * Writing and reading it again would give the same once more. The accessors and the constructor run on the whole lists.
 */
public final class RecordRewriter<T> {
    private final Constructor<T> constructor;
    private final List<Component> components;
    private final ValueComparison comparison;

    /**
     * A record that has been checked, and not yet written as a whole.
     *
     * @param given what is to be written
     * @param back what a reader of that JSON would get
     */
    public record Checked<T>(T given, T back, List<KnownItems> lists) {}

    /** A component's items that need no further check, and at least the bytes that they take in JSON. Nobody changes the list. */
    record KnownItems(List<?> items, long bytes) {
        static final KnownItems NONE = new KnownItems(List.of(), 0);
    }

    private record Component(
            Method accessor, int nameBytes, boolean isListOfImmutables, ObjectWriter writer, ObjectReader reader) {}

    /** A component as it is read back, and at least the bytes that its value takes. */
    private record ReadBack(@Nullable Object value, long bytes, KnownItems known) {}

    private RecordRewriter(Constructor<T> constructor, List<Component> components, ValueComparison comparison) {
        this.constructor = constructor;
        this.components = components;
        this.comparison = comparison;
    }

    /** Returns nothing unless the type is a plain record with a list of immutable values. */
    static <T> Optional<RecordRewriter<T>> of(Class<T> type, ObjectMapper mapper, ValueComparison comparison) {
        var plain = new PlainRecords(mapper);
        if (!type.isRecord()
                || Arrays.stream(type.getRecordComponents())
                        .noneMatch(each -> plain.isListOfImmutables(each.getGenericType()))
                || !plain.isPlain(type)) {
            return Optional.empty();
        }
        List<Component> components = new ArrayList<>();
        for (RecordComponent each : type.getRecordComponents()) {
            JavaType declared = mapper.constructType(each.getGenericType());
            Method accessor = each.getAccessor();
            accessor.setAccessible(true);
            components.add(new Component(
                    accessor,
                    Json.of(each.getName()).size(),
                    plain.isListOfImmutables(each.getGenericType()),
                    mapper.writerFor(declared),
                    mapper.readerFor(declared)));
        }
        return Optional.of(new RecordRewriter<>(Values.canonicalConstructor(type), components, comparison));
    }

    /**
     * Checks a value, given the check of the one that it was made from, if any. Returns nothing unless it is sure to be read back
     * equal and to be within a document's size; {@link Mapping#write} then has the last word, and names the fault.
     */
    public Optional<Checked<T>> check(T value, @Nullable Checked<T> before) {
        Object[] arguments = new Object[components.size()];
        List<KnownItems> lists = new ArrayList<>();
        long bytes = "{".length();
        try {
            for (int i = 0; i < arguments.length; i++) {
                Component component = components.get(i);
                Object part = component.accessor.invoke(value);
                ReadBack read = component.isListOfImmutables && part instanceof List<?> items
                        ? readBackChanges(component, items, before == null ? KnownItems.NONE : before.lists.get(i))
                        : readBack(component, part);
                arguments[i] = read.value;
                lists.add(read.known);
                bytes += component.nameBytes + ":,".length() + read.bytes;
            }
            T back = constructor.newInstance(arguments);
            return bytes <= Limits.DOCUMENT_BYTES && comparison.difference(value, back) == null
                    ? Optional.of(new Checked<>(value, back, lists))
                    : Optional.empty();
        } catch (IOException | ReflectiveOperationException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private static ReadBack readBack(Component component, @Nullable Object part) throws IOException {
        byte[] json = component.writer.writeValueAsBytes(part);
        try (JsonParser parser = JsonCodec.parser(json)) {
            return new ReadBack(component.reader.readValue(parser), json.length, KnownItems.NONE);
        }
    }

    /** Writes and reads what lies between the list's unchanged beginning and its unchanged end. */
    @SuppressWarnings("ReferenceEquality") // Only the very same object is known to have been checked.
    private static ReadBack readBackChanges(Component component, List<?> given, KnownItems known) throws IOException {
        List<Object> items = new ArrayList<>(given);
        List<?> old = known.items;
        int shared = Math.min(items.size(), old.size());
        int head = 0;
        while (head < shared && items.get(head) == old.get(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shared && items.get(items.size() - 1 - tail) == old.get(old.size() - 1 - tail)) {
            tail++;
        }
        List<Object> changed = items.subList(head, items.size() - tail);
        ReadBack read = readBack(component, changed);
        List<?> back = (List<?>) requireNonNull(read.value);
        boolean areSame = true;
        for (int i = 0; i < changed.size(); i++) {
            areSame &= PlainRecords.areSame(changed.set(i, back.get(i)), back.get(i));
        }
        // What was removed still counts. The new items take one bracket's place for their comma, and need no other.
        long bytes = head + tail == 0 ? read.bytes : known.bytes + (changed.isEmpty() ? 0 : read.bytes - 1);
        return new ReadBack(new ArrayList<>(items), bytes, areSame ? new KnownItems(items, bytes) : KnownItems.NONE);
    }
}
