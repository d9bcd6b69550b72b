package dev.millrace.document;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a table in the order of {@link DocumentTable#scan}, for back ends that sort keys by their UTF-8 bytes.
 *
 * @param firstKey the least key that counts in the first partition
 * @param endPartition the first partition beyond the stretch; up to 256
 */
public record KeyRange(int firstPartition, String firstKey, int endPartition) {
    /** Returns the keys of one partition that follow a key. */
    public static KeyRange after(int partition, String key) {
        return new KeyRange(partition, successor(key), partition + 1);
    }

    /** Does a scan's work, given a way to add a range's documents to a page for as long as it has room. */
    public static List<Document> scan(
            PartitionSet partitions,
            @Nullable String afterKey,
            PageBuilder<Document> page,
            BiConsumer<KeyRange, PageBuilder<Document>> reader) {
        int partition = afterKey == null ? 0 : Partitions.of(afterKey);

        String key = afterKey == null ? "" : successor(afterKey);
        while (partition < Partitions.COUNT && page.hasRoom()) {
            int end = partition;
            while (partitions.contains(end)) {
                end++;
            }
            if (end > partition) {
                reader.accept(new KeyRange(partition, key, end), page);
            }
            partition = end + 1;
            key = "";
        }
        return page.items();
    }

    /** Keys hold no NUL, so none lies between a key and this. */
    private static String successor(String key) {
        return key + '\1';
    }
}
