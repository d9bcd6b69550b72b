package dev.millrace.server.http.message;

import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import java.util.Optional;
import java.util.stream.Stream;

/** A collection's conditions and ETags as HTTP's headers carry them. */
public final class ETags {
    private ETags() {}

    public static BufferedReply tag(BufferedReply reply, Entry<?> entry) {
        return reply.withHeader("ETag", "\"" + entry.etag() + "\"");
    }

    /** Returns what a write requires. A condition that cannot be honoured is refused, never ignored. */
    public static Optional<Precondition> condition(ApiRequest call) {
        Optional<String> match = call.header("If-Match");
        Optional<String> noneMatch = call.header("If-None-Match");
        if (noneMatch.isEmpty()) {
            return match.map(tags -> tags.equals("*") ? Precondition.present() : anyOf(tags));
        }
        if (match.isPresent() || !noneMatch.get().equals("*")) {
            throw HttpErrors.invalid(
                    "a write takes If-None-Match only as *, and not beside If-Match; send one of the two");
        }
        return Optional.of(Precondition.absent());
    }

    private static Precondition anyOf(String tags) {
        return Precondition.etag(Stream.of(tags.split(",", -1))
                .map(tag -> tag.strip().replace("\"", ""))
                .toArray(String[]::new));
    }
}
