package dev.millrace.hazelcast.request;

import com.hazelcast.config.JavaSerializationFilterConfig;
import com.hazelcast.config.SerializationConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.Serializer;
import com.hazelcast.nio.serialization.StreamSerializer;
import dev.millrace.cluster.PartitionSet;
import dev.millrace.hazelcast.storage.IndexedField;
import dev.millrace.hazelcast.storage.PackedEntry;
import dev.millrace.hazelcast.storage.PartialAnswer;
import dev.millrace.hazelcast.storage.Slot;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.plan.QueryPlans;
import dev.millrace.log.Position;
import dev.millrace.spi.grid.Census;
import dev.millrace.spi.grid.GridUsage;
import dev.millrace.spi.grid.Mark;
import dev.millrace.spi.grid.MarkChange;
import dev.millrace.spi.query.QueryPlan;
import dev.millrace.spi.query.Tally;
import dev.millrace.view.Revision;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the records of a fixed list component by component, so that no message can name a class. */
public final class MessageSerializer implements StreamSerializer<Message> {
    static final int TYPE = 0x4d494c01;

    private static final int FORMAT = 2;
    private static final int PLAIN = -1;
    private static final int LIST = -2;
    private static final int MAP = -3;
    private static final int PARTITIONS = -4;
    private static final int PLAN = -5;

    /** A record's place in this list is its tag, and part of the format. */
    private static final List<RecordCodec> SHAPES = Stream.of(
                    Position.class,
                    Revision.class,
                    Census.class,
                    Mark.class,
                    MarkChange.Plant.class,
                    MarkChange.Loaded.class,
                    MarkChange.Advance.class,
                    MarkChange.TakeTicket.class,
                    MarkChange.RaiseFloor.class,
                    MarkChange.Reflect.class,
                    MarkChange.Unload.class,
                    GridUsage.class,
                    GridUsage.MapUsage.class,
                    MemberRequests.ReadUsage.class,
                    PartitionRequests.PutOutcome.class,
                    Presence.class,
                    PartialAnswer.class,
                    Slot.class,
                    IndexedField.class,
                    KeyedEntry.class,
                    MemberRequests.Announce.class,
                    MemberRequests.Arrive.class,
                    MemberRequests.MapNames.class,
                    MemberRequests.Forget.class,
                    MemberRequests.ReadSlots.class,
                    MemberRequests.ChangeMarks.class,
                    MemberRequests.GetEntry.class,
                    MemberRequests.FoundEntry.class,
                    RunPlan.class,
                    RunPlan.Tallied.class,
                    IndexCheck.class,
                    PartitionRequests.PutEntries.class,
                    PartitionRequests.Replace.class,
                    PartitionRequests.ListEntries.class,
                    PartitionRequests.Trim.class,
                    PartitionRequests.Oldest.class,
                    QueryShare.class,
                    QueryShare.Cancel.class,
                    PartitionRequests.Readmit.class,
                    PartitionRequests.Free.class)
            .map(RecordCodec::of)
            .toList();

    private static final Map<Class<?>, Integer> TAGS = IntStream.range(0, SHAPES.size())
            .boxed()
            .collect(Collectors.toMap(tag -> SHAPES.get(tag).constructor().getDeclaringClass(), tag -> tag));

    private record RecordCodec(Constructor<?> constructor, List<Method> accessors) {
        static RecordCodec of(Class<?> type) {
            List<RecordComponent> components = List.of(type.getRecordComponents());
            try {
                return new RecordCodec(
                        type.getDeclaredConstructor(components.stream()
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new)),
                        components.stream().map(RecordComponent::getAccessor).toList());
            } catch (NoSuchMethodException e) {
                throw new LinkageError("a record lacks its canonical constructor", e);
            }
        }
    }

    /** Registers all that members send each other, and turns Java serialization off. */
    public static void register(SerializationConfig serialization) {
        Map<Class<?>, Serializer> own = Map.of(
                Message.class,
                new MessageSerializer(),
                PackedEntry.class,
                new PackedEntry.EntrySerializer(TYPE + 2),
                Throwable.class,
                new FailureSerializer());
        own.forEach((type, serializer) -> {
            // An application may hand over the same configuration for a second start.
            serialization
                    .getSerializerConfigs()
                    .removeIf(given -> serializer.getClass().isInstance(given.getImplementation()));
            serialization.addSerializerConfig(
                    new SerializerConfig().setTypeClass(type).setImplementation(serializer));
        });
        var nothing = new JavaSerializationFilterConfig().setDefaultsDisabled(true);
        // Every class name begins with the empty string.
        nothing.getBlacklist().addPrefixes("");
        serialization
                .setJavaSerializationFilterConfig(nothing)
                .addDataSerializableFactory(RequestOperation.FACTORY, type -> new RequestOperation());
    }

    @Override
    public int getTypeId() {
        return TYPE;
    }

    @Override
    public void write(ObjectDataOutput out, Message message) throws IOException {
        out.writeByte(FORMAT);
        try {
            writeValue(out, message.content());
        } catch (ReflectiveOperationException e) {
            throw new IOException(e);
        }
    }

    @Override
    public Message read(ObjectDataInput in) throws IOException {
        Limits.checkFormat("another member's message", in.readUnsignedByte(), FORMAT);
        try {
            return new Message(readValue(in));
        } catch (ReflectiveOperationException e) {
            throw new IOException(e);
        }
    }

    private static void writeValue(ObjectDataOutput out, @Nullable Object value)
            throws IOException, ReflectiveOperationException {
        Integer tag = value == null ? null : TAGS.get(value.getClass());
        if (tag != null) {
            out.writeByte(tag);
            for (Method accessor : SHAPES.get(tag).accessors()) {
                writeValue(out, accessor.invoke(value));
            }
        } else if (value instanceof List<?> list) {
            out.writeByte(LIST);
            out.writeInt(list.size());
            for (Object element : list) {
                writeValue(out, element);
            }
        } else if (value instanceof Map<?, ?> map) {
            out.writeByte(MAP);
            out.writeInt(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                writeValue(out, entry.getKey());
                writeValue(out, entry.getValue());
            }
        } else if (value instanceof PartitionSet partitions) {
            out.writeByte(PARTITIONS);
            out.writeByteArray(partitions.toBytes());
        } else if (value instanceof QueryPlan<?> plan) {
            out.writeByte(PLAN);
            out.writeByteArray(plan.encode());
        } else {
            out.writeByte(PLAIN);
            out.writeObject(value instanceof Tally<?> tally ? tally.encode() : value);
        }
    }

    private static @Nullable Object readValue(ObjectDataInput in) throws IOException, ReflectiveOperationException {
        int tag = in.readByte();
        return switch (tag) {
            case PLAIN -> in.readObject();
            case LIST -> readValues(in, in.readInt());
            case MAP -> {
                var map = new HashMap<@Nullable Object, @Nullable Object>();
                for (int left = in.readInt(); left > 0; left--) {
                    map.put(readValue(in), readValue(in));
                }
                yield map;
            }
            case PARTITIONS -> PartitionSet.fromBytes(in.readByteArray());
            case PLAN -> QueryPlans.decode(in.readByteArray());
            default -> {
                RecordCodec shape = SHAPES.get(tag);
                yield shape.constructor()
                        .newInstance(readValues(in, shape.accessors().size()).toArray());
            }
        };
    }

    private static List<@Nullable Object> readValues(ObjectDataInput in, int count)
            throws IOException, ReflectiveOperationException {
        var values = new ArrayList<@Nullable Object>();
        while (values.size() < count) {
            values.add(readValue(in));
        }
        return values;
    }
}
