package dev.millrace.server.importer;

import dev.millrace.json.Json;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;

/** The checked records of a file, kept on disk until they are written. */
final class Spool implements Closeable {
    private final FileChannel file = Scratch.open();
    private final DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), Scratch.BUFFER_BYTES));
    private long size;

    void add(Item item) {
        try {
            out.writeLong(item.line());
            out.writeUTF(item.name());
            out.writeUTF(item.id());
            out.writeInt(item.json().size());
            out.write(item.json().bytes());
            Item.Traits traits = item.traits();
            out.writeBoolean(traits.derived());
            out.writeBoolean(traits.comparable());
            out.writeLong(traits.millis());
            out.writeLong(traits.content());
            out.writeLong(traits.source());
            out.writeLong(traits.written());
            size++;
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    long size() {
        return size;
    }

    /** Hands over the items in order. None may be added afterwards. */
    void forEach(Consumer<Item> each) {
        try {
            out.flush();
            var in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(file.position(0)), Scratch.BUFFER_BYTES));
            for (long number = 1; number <= size; number++) {
                each.accept(read(in, number));
            }
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static Item read(DataInputStream in, long number) throws IOException {
        return new Item(
                in.readLong(),
                number,
                in.readUTF(),
                in.readUTF(),
                Json.trusted(in.readNBytes(in.readInt())),
                new Item.Traits(
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong()));
    }
}
