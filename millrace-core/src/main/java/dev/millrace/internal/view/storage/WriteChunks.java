package dev.millrace.internal.view.storage;

import dev.millrace.document.Document;
import dev.millrace.internal.follower.BatchMemory;
import java.util.ArrayList;
import java.util.List;

/** The bounds of one write to a store, the grid or an index. */
public final class WriteChunks {
    public static final int DOCUMENTS = 20_000;
    private static final int BYTES = 8 << 20;

    /** What a document costs in memory beside its text. */
    public static final int OVERHEAD_BYTES = 200;

    private WriteChunks() {}

    public static int bytes() {
        return BatchMemory.upTo(BYTES);
    }

    public static List<List<Document>> of(List<Document> documents) {
        List<List<Document>> chunks = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        int limit = bytes();
        for (int end = 1; end <= documents.size(); end++) {
            bytes += documents.get(end - 1).size();
            if (bytes >= limit || end - start == DOCUMENTS || end == documents.size()) {
                chunks.add(documents.subList(start, end));
                start = end;
                bytes = 0;
            }
        }
        return chunks;
    }
}
