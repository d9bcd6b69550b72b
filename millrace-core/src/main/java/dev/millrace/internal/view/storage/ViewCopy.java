package dev.millrace.internal.view.storage;

import dev.millrace.cluster.PartitionSet;
import dev.millrace.document.Document;
import dev.millrace.json.Json;
import dev.millrace.log.Position;
import dev.millrace.view.Revision;
import dev.millrace.view.Verification;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One place where a generation's documents are kept. Verify, repair and builds treat all of a generation's copies alike.
 * Writing is not here: each copy's follower has an order of its own to keep between documents and progress.
 */
public interface ViewCopy {
    Verification.Copy kind();

    /** Asks how far the copy has got. */
    CopyProgress progress();

    /**
     * Passes on all that some partitions hold.
     *
     * @return how far each partition had got before it was read, so that its contents reflect at least that much; nothing
     *     if the copy was loading or moving meanwhile
     */
    Optional<IntFunction<Position>> scan(PartitionSet partitions, Consumer<Held> receiver);

    /** Returns whether a key belongs in this copy. */
    default boolean takes(String key) {
        return true;
    }

    /**
     * Repairs a key if it is still as a scan saw it.
     *
     * @param seen null if the scan gave nothing for the key
     * @param correct null to remove the key outright
     * @return false if the copy cannot do this, so that only a new one can
     */
    boolean repair(String key, @Nullable Held seen, @Nullable Document correct);

    /**
     * What a copy holds for one key. It is small whatever the document's size.
     *
     * @param isServed whether readers get a document for the key
     * @param digest as its form gives it
     */
    record Held(String key, Revision revision, boolean isServed, Form form, long digest) {
        static Held of(Document document, Form form) {
            return new Held(
                    document.key(),
                    document.revision(),
                    document.state() == Document.State.PRESENT,
                    form,
                    form.digest(document));
        }

        /** Returns whether this is what the copy should hold for a document of the same revision. */
        public boolean agreesWith(Document expected) {
            return form != Form.TAMPERED && digest == form.digest(expected);
        }
    }

    /** How much of a document a copy keeps. */
    enum Form {
        DOCUMENT,
        /** All but the memo. */
        ENTRY,
        /** The body, if the document is present. */
        HIT,
        /** Nothing, since the index has rejected it. */
        REJECTED,
        /** What another program wrote. */
        TAMPERED;

        /** The message of a failed fold may vary from run to run, so it does not count. */
        long digest(Document document) {
            return switch (this) {
                case DOCUMENT -> JsonDigest.join(ENTRY.digest(document), JsonDigest.of(document.memo()));
                case ENTRY ->
                    LongStream.of(
                                    document.state().name().hashCode(),
                                    document.position().major(),
                                    document.position().minor())
                            .reduce(
                                    JsonDigest.of(
                                            document.state() == Document.State.PARKED ? Json.NULL : document.body()),
                                    JsonDigest::join);
                case HIT -> JsonDigest.of(document.state() == Document.State.PRESENT ? document.body() : Json.NULL);
                case REJECTED, TAMPERED -> JsonDigest.of(Json.NULL);
            };
        }
    }
}
