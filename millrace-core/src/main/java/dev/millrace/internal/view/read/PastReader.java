package dev.millrace.internal.view.read;

import dev.millrace.document.Document;
import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Names;
import dev.millrace.internal.view.catalog.Generation;
import dev.millrace.internal.view.catalog.ViewEntry;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.json.Json;
import dev.millrace.log.AsOf;
import dev.millrace.view.DocumentReader;
import dev.millrace.view.Versioned;
import java.util.Optional;
import java.util.function.Function;

/** Reads a view's documents as they were at a moment. It uses the log and a definition, and none of the view's copies. */
record PastReader<T>(ReadRouter reads, String view, ReaderType<T> type, AsOf moment) implements DocumentReader<T> {
    @Override
    public Optional<Versioned<T>> getVersioned(String key) {
        Names.checkId("key", key);
        ViewEntry entry = reads.entry(view);
        for (Generation generation : type.choose(entry)) {
            var definition = reads.definitions().find(generation.outline());
            if (definition.isPresent()) {
                return replay(key, definition.get().projection(), type.decoderOf(generation));
            }
        }
        // During a rolling deploy, a member may have no other fold than that of the reader's own version.
        if (type instanceof TypedReading<T> typed) {
            var own = reads.definitions().find(typed.own());
            if (own.isPresent()) {
                return replay(key, own.get().projection(), typed.view()::decode);
            }
        }
        throw Code.WRONG_STATE.failure(
                "a document of the past is folded anew, and this member lacks the fold of version "
                        + entry.requireLive().outline().version() + " of view " + entry.name()
                        + "; ask a member that declares it");
    }

    private Optional<Versioned<T>> replay(String key, Projection projection, Function<Json, T> decoder) {
        Document found = DocumentReplay.of(reads.services().log(), projection, key, moment);
        return new RoutedReader.Decodable<>(found, decoder)
                .versioned(key, found.revision(), found.position(), found.state(), found.body());
    }
}
