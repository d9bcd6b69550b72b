package dev.millrace.examples.requests;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Entry;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the work for an idempotency key once, whichever member or site its retries reach. */
public final class IdempotentRequests {
    /**
     * What is known of a key.
     *
     * @param response null while the work is under way
     */
    public record Claim(String request, @Nullable String response) {}

    /** An HTTP status and body. */
    public record Reply(int status, String body) {}

    /** A response is replayed for a day. */
    static final CollectionDefinition<Claim> CLAIMS =
            CollectionDefinition.of("requests", Claim.class).ttl(Duration.ofDays(1));

    /** If the member that claimed a key dies, a retry may claim it after this long. The work must take less. */
    static final Duration LEASE = Duration.ofSeconds(30);

    private final DocumentCollection<Claim> claims;

    IdempotentRequests(Millrace millrace) {
        claims = millrace.collection(CLAIMS);
    }

    public static void main(String[] arguments) {
        try (Millrace millrace = Millrace.builder().collection(CLAIMS).start()) {
            var requests = new IdempotentRequests(millrace);
            String key = UUID.randomUUID().toString();
            Supplier<String> charge = () -> "charged, receipt " + UUID.randomUUID();
            System.out.println("The request:   " + requests.handle(key, "pay 20", charge));
            System.out.println("Its retry:     " + requests.handle(key, "pay 20", charge));
            System.out.println("Another body:  " + requests.handle(key, "pay 90", charge));
        }
    }

    Reply handle(String key, String request, Supplier<String> work) {
        Entry<Claim> claimed;
        try {
            claimed = claims.put(Put.of(key, new Claim(request, null)).ttl(LEASE), Precondition.absent());
        } catch (PreconditionFailedException taken) {
            return replay(taken.current(Claim.class).orElseThrow(), request);
        }
        String response = work.get();
        // This fails if the lease ran out and another member has taken the key.
        claims.put(Put.of(key, new Claim(request, response)), Precondition.etag(claimed.etag()));
        return new Reply(201, response);
    }

    private static Reply replay(Claim earlier, String request) {
        if (!earlier.request().equals(request)) {
            return new Reply(422, "this key was used for another request");
        }
        String response = earlier.response();
        return response == null ? new Reply(409, "this request is under way") : new Reply(200, response);
    }
}
