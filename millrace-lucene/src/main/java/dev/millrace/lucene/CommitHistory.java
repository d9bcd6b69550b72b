package dev.millrace.lucene;

import dev.millrace.document.HistoryRecord.Seen;
import dev.millrace.json.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.search.IndexSearcher;

/** Keeps an index's history record in the user data of its commit, which each commit inherits from the one before. */
final class CommitHistory {
    private static final String TAG = "history.tag";
    private static final String VALUE = "history.value";

    private CommitHistory() {}

    static Optional<Seen> read(IndexSearcher committed) throws IOException {
        Map<String, String> data =
                ((DirectoryReader) committed.getIndexReader()).getIndexCommit().getUserData();
        String tag = data.get(TAG);
        String value = data.get(VALUE);
        return tag == null || value == null ? Optional.empty() : Optional.of(new Seen(tag, Json.parse(value)));
    }

    /** Takes effect with the writer's next commit. */
    static void write(IndexWriter writer, Seen record) {
        writer.setLiveCommitData(
                Map.of(TAG, record.tag(), VALUE, record.value().toString()).entrySet());
    }
}
