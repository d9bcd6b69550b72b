package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.document.Document;
import dev.millrace.spi.search.SearchIndex;
import dev.millrace.view.Revision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Repairs one key. A version can never be lowered, and must never be raised out of its revision's band: the next revision
 * would then be refused as old.
 */
record KeyRepair(IndexClient target, SourceFormat source, BulkWriter bulks, String key) {
    /** Does what {@link SearchIndex#repair} promises. */
    boolean run(@Nullable Revision seen, @Nullable Document replacement) {
        JsonNode held = held();
        if (held == null || seen == null) {
            // Unless both are missing, a write has come in between.
            return held != null || seen != null || replacement == null || restore(replacement);
        }
        long version = held.path("_version").asLong();
        if (!ExternalVersions.revision(version).equals(seen)) {
            return true;
        }
        if (replacement == null) {
            return remove(held);
        }
        long next = Math.max(version + 1, ExternalVersions.first(replacement.revision()));
        if (version == Long.MAX_VALUE || ExternalVersions.revision(next).supersedes(replacement.revision())) {
            return false;
        }
        write(replacement, next);
        return true;
    }

    /** The server remembers a deleted document's version for a while, and it may be any. */
    private boolean restore(Document document) {
        return write(document, ExternalVersions.middle(document.revision())) || held() != null;
    }

    /** For that same reason, only a version below the first revision's can be deleted without harm. */
    private boolean remove(JsonNode held) {
        if (held.path("_version").asLong() >= ExternalVersions.first(Revision.NONE.next()) - 1) {
            return false;
        }
        String unchanged = "?if_seq_no=" + held.path("_seq_no") + "&if_primary_term=" + held.path("_primary_term");
        ServerReply reply = target.server().call("DELETE", target.pathOf(key) + unchanged, null);
        if (!reply.isSuccess() && reply.status() != 409) {
            throw target.refusal(reply);
        }
        return true;
    }

    private boolean write(Document document, long version) {
        return bulks.deliver(target, List.of(DocumentWrite.of(document, version, source)), false)
                .isAllWritten();
    }

    private @Nullable JsonNode held() {
        return target.get(key, "?_source=false").orElse(null);
    }
}
