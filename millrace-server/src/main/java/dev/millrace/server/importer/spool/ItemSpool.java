package dev.millrace.server.importer.spool;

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
public final class ItemSpool implements Closeable {
    private final FileChannel file = TempFiles.open();
    private final DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), TempFiles.BUFFER_BYTES));
    private long size;

    public void add(ImportItem item) {
        try {
            out.writeLong(item.line());
            out.writeUTF(item.name());
            out.writeUTF(item.id());
            out.writeInt(item.json().size());
            out.write(item.json().bytes());
            ImportItem.Traits traits = item.traits();
            out.writeBoolean(traits.derived());
            out.writeBoolean(traits.comparable());
            out.writeLong(traits.millis());
            out.writeLong(traits.content());
            out.writeLong(traits.source());
            out.writeLong(traits.written());
            size++;
        } catch (IOException e) {
            throw TempFiles.failure(e);
        }
    }

    public long size() {
        return size;
    }

    /** Supplies the items in order. None may be added afterwards. */
    public void forEach(Consumer<ImportItem> each) {
        try {
            out.flush();
            var in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(file.position(0)), TempFiles.BUFFER_BYTES));
            for (long number = 1; number <= size; number++) {
                each.accept(read(in, number));
            }
        } catch (IOException e) {
            throw TempFiles.failure(e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static ImportItem read(DataInputStream in, long number) throws IOException {
        return new ImportItem(
                in.readLong(),
                number,
                in.readUTF(),
                in.readUTF(),
                Json.trusted(in.readNBytes(in.readInt())),
                new ImportItem.Traits(
                        in.readBoolean(),
                        in.readBoolean(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong()));
    }
}
