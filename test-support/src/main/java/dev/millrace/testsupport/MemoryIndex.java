package dev.millrace.testsupport;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.cluster.Partitions;
import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.index.Hits;
import dev.millrace.index.Search;
import dev.millrace.internal.search.SearchRunner;
import dev.millrace.json.Json;
import dev.millrace.spi.query.ValueOrder;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import dev.millrace.view.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A search store in memory, with no threads of its own. A write is visible only after a refresh. Closing it does
 * nothing, so it outlives the members that share it, as a server would.
 */
public final class MemoryIndex implements SearchStore {
    private final Map<String, MemoryShard> indexes = new TreeMap<>();
    private final Map<String, String> aliases = new TreeMap<>();
    private volatile Predicate<Document> rejected = document -> false;
    private volatile boolean oneStep = true;
    private int created;

    /** Has every index reject such documents from now on. */
    public void reject(Predicate<Document> documents) {
        rejected = documents;
    }

    /** Sets what every index answers to {@link SearchIndex#canWriteWithHistory}; true unless set. */
    public void writeHistoryInOneStep(boolean can) {
        oneStep = can;
    }

    /**
     * Returns what puts all indexes and aliases back to how they are now, as an older copy of a server's files would:
     * with the same identities, and without the indexes that were created since. It can be run more than once.
     */
    public synchronized Runnable snapshot() {
        Map<String, MemoryShard> savedIndexes = Map.copyOf(indexes);
        Map<String, String> savedAliases = Map.copyOf(aliases);
        List<Runnable> contents =
                indexes.values().stream().map(MemoryShard::snapshot).toList();
        return () -> {
            synchronized (this) {
                indexes.clear();
                indexes.putAll(savedIndexes);
                aliases.clear();
                aliases.putAll(savedAliases);
                contents.forEach(Runnable::run);
            }
        };
    }

    /** Returns the index that each view's alias points at. */
    public synchronized Map<String, String> aliases() {
        return new TreeMap<>(aliases);
    }

    @Override
    public synchronized String create(String name, IndexDefinition definition) {
        return indexes.computeIfAbsent(name, any -> new MemoryShard("index-" + ++created, new IndexLayout(definition)))
                .identity();
    }

    @Override
    public synchronized Map<String, String> identities() {
        var identities = new TreeMap<String, String>();
        indexes.forEach((name, index) -> identities.put(name, index.identity()));
        return identities;
    }

    @Override
    public SearchIndex index(String name, IndexDefinition definition) {
        return new Handle(name, new IndexLayout(definition));
    }

    @Override
    public synchronized void drop(String name) {
        indexes.remove(name);
        aliases.values().removeIf(name::equals);
    }

    @Override
    public synchronized void alias(String view, String name) {
        shard(name);
        aliases.put(view, name);
    }

    @Override
    public synchronized void removeAlias(String view) {
        aliases.remove(view);
    }

    @Override
    public void close() {}

    private synchronized MemoryShard shard(String name) {
        MemoryShard shard = indexes.get(name);
        if (shard == null) {
            throw new MillraceException(Code.INDEX_MISSING, "the search index " + name + " is gone");
        }
        return shard;
    }

    private final class Handle implements SearchIndex {
        private final String name;
        private final IndexLayout layout;

        Handle(String name, IndexLayout layout) {
            this.name = name;
            this.layout = layout;
        }

        @Override
        public void write(List<Document> documents) {
            shard(name).write(documents, rejected);
        }

        @Override
        public Optional<Seen> history() {
            return shard(name).history();
        }

        @Override
        public boolean canWriteWithHistory(List<Document> documents) {
            return oneStep;
        }

        @Override
        public Optional<String> writeWithHistory(
                List<Document> documents, @Nullable String seenTag, Json value, boolean refresh) {
            Optional<String> tag = shard(name).writeWithHistory(documents, rejected, seenTag, value);
            if (refresh) {
                refresh();
            }
            return tag;
        }

        @Override
        public void refresh() {
            shard(name).refresh();
        }

        @Override
        public IndexLayout layout() {
            return layout;
        }

        @Override
        public Hits<Json> search(Search search) {
            return SearchRunner.run(shard(name)::find, layout, search);
        }

        @Override
        public IndexLookup.LookupResult find(IndexLookup lookup) {
            return shard(name).find(lookup);
        }

        @Override
        public long countRejections() {
            return shard(name).rejections().size();
        }

        @Override
        public List<Rejection> rejections(String afterKey, int limit) {
            return shard(name).rejections().stream()
                    .filter(each -> ValueOrder.compare(each.key(), afterKey) > 0)
                    .sorted(Comparator.comparing(Rejection::key, ValueOrder::compare))
                    .limit(limit)
                    .toList();
        }

        @Override
        public void scan(PartitionSet partitions, Consumer<IndexedDocument> receiver) {
            shard(name).copies().stream()
                    .filter(copy -> partitions.contains(Partitions.of(copy.key())))
                    .forEach(receiver);
        }

        @Override
        public boolean repair(String key, @Nullable Revision seen, @Nullable Document replacement) {
            shard(name).repair(key, seen, replacement, rejected);
            return true;
        }
    }
}
