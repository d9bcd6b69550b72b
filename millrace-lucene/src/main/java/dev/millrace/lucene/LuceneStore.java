package dev.millrace.lucene;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.spi.search.IndexDefinition;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.spi.search.SearchStore;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;

/** A folder for each index. Creating, opening and dropping take turns; using an open index takes no lock here. */
final class LuceneStore implements SearchStore {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_-]*\\.\\d+");

    private final Path root;
    private final IOFunction<Path, Directory> directories;
    private final DiskWorker disk;
    private final Map<String, OpenIndex> open = new ConcurrentHashMap<>();
    private boolean closed;

    LuceneStore(Path root, IOFunction<Path, Directory> directories) {
        this.root = root;
        this.directories = directories;
        this.disk = new DiskWorker(root);
        inTurn(() -> {
            // A crash in the middle of a create or a drop leaves files with no identity.
            for (String name : folders()) {
                if (IdentityFile.read(root.resolve(name)).isEmpty()) {
                    delete(name);
                }
            }
            return root;
        });
    }

    @Override
    public String create(String name, IndexDefinition definition) {
        Path folder = root.resolve(name);
        return inTurn(() -> {
            Optional<String> identity = IdentityFile.read(folder);
            if (identity.isPresent()) {
                return identity.get();
            }
            delete(name);
            OpenIndex.create(directories.apply(folder));
            return IdentityFile.write(folder);
        });
    }

    @Override
    public Map<String, String> identities() {
        return inTurn(() -> {
            var identities = new TreeMap<String, String>();
            for (String name : folders()) {
                IdentityFile.read(root.resolve(name)).ifPresent(identity -> identities.put(name, identity));
            }
            return identities;
        });
    }

    @Override
    public SearchIndex index(String name, IndexDefinition definition) {
        return new LuceneIndex(this, name, new IndexLayout(definition));
    }

    @Override
    public void drop(String name) {
        inTurn(() -> {
            delete(name);
            return name;
        });
    }

    @Override
    public void alias(String view, String name) {
        // No outside client can reach these files.
    }

    @Override
    public void removeAlias(String view) {
        // No outside client can reach these files.
    }

    /** Reads an index on the caller's thread. */
    <T> T read(String name, IOFunction<OpenIndex, T> work) {
        OpenIndex index = opened(name);
        try {
            return work.apply(index);
        } catch (IOException | AlreadyClosedException e) {
            throw inTurn(() -> diagnose(name, e));
        }
    }

    /** Changes an index, out of the reach of interrupts. */
    <T> T change(String name, IOFunction<OpenIndex, T> work) {
        return disk.run(() -> read(name, work));
    }

    private OpenIndex opened(String name) {
        Path folder = root.resolve(name);
        OpenIndex known = open.get(name);
        if (known != null && IdentityFile.isIn(folder)) {
            return known;
        }
        return inTurn(() -> {
            if (IdentityFile.read(folder).isEmpty()) {
                throw vanished(name);
            }
            OpenIndex index = open.get(name);
            if (index == null) {
                try {
                    index = OpenIndex.open(directories.apply(folder));
                } catch (IOException e) {
                    throw diagnose(name, e);
                }
                open.put(name, index);
            }
            return index;
        });
    }

    /** An index with lost or corrupt files is given up, so that it is rebuilt as one that vanished would be. */
    private MillraceException diagnose(String name, Exception failure) throws IOException {
        return !IdentityFile.isIn(root.resolve(name)) || OpenIndex.isDamage(failure)
                ? vanished(name)
                : disk.failure(failure);
    }

    private MillraceException vanished(String name) throws IOException {
        delete(name);
        return Code.INDEX_MISSING.failure(
                "the search index in " + root.resolve(name) + " is gone or damaged; wait for it to be rebuilt");
    }

    private void delete(String name) throws IOException {
        IdentityFile.remove(root.resolve(name));
        IOUtils.closeWhileHandlingException(open.remove(name));
        IOUtils.rm(root.resolve(name));
    }

    private List<String> folders() throws IOException {
        var names = new ArrayList<String>();
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(Files.createDirectories(root), Files::isDirectory)) {
            folders.forEach(folder -> names.add(folder.getFileName().toString()));
        }
        return names.stream().filter(NAME.asMatchPredicate()).toList();
    }

    private <T> T inTurn(IOSupplier<T> work) {
        return disk.run(() -> {
            synchronized (this) {
                if (closed) {
                    throw DiskWorker.closed();
                }
                return work.get();
            }
        });
    }

    @Override
    public void close() {
        try (disk) {
            inTurn(() -> {
                closed = true;
                IOUtils.closeWhileHandlingException(open.values());
                open.clear();
                return root;
            });
        } catch (MillraceException alreadyClosed) {
            // Closing twice is harmless.
        }
    }
}
