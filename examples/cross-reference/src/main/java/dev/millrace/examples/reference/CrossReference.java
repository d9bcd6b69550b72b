package dev.millrace.examples.reference;

import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Put;
import dev.millrace.query.Field;
import dev.millrace.query.Keyed;
import dev.millrace.query.Query;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Keeps each user's ids in other systems in one indexed field, so that any of them finds the user. */
public final class CrossReference {
    /** A user, with ids such as {@code crm:C17}. */
    public record User(String name, List<String> ids) {}

    static final CollectionDefinition<User> USERS = CollectionDefinition.of("users", User.class)
            .field(Field.keyword("ids").indexed());

    private static final int BATCH = 1_000;
    private static final int LOOKUPS = 100_000;

    private final DocumentCollection<User> users;

    CrossReference(Millrace millrace) {
        users = millrace.collection(USERS);
    }

    /** Takes the number of users to make up; by default 2,000,000. */
    public static void main(String[] arguments) {
        int count = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 2_000_000;
        try (Millrace millrace = Millrace.builder().collection(USERS).start().awaitReady(Duration.ofMinutes(10))) {
            var reference = new CrossReference(millrace);
            System.out.println("Writing " + count + " users");
            reference.makeUp(count);
            System.out.println("crm:C0 is " + reference.find("crm:C0").orElseThrow());

            long began = System.nanoTime();
            var random = new Random(1);
            for (int done = 0; done < LOOKUPS; done++) {
                String id = "billing:" + 7L * random.nextInt(count);
                if (reference.find(id).isEmpty()) {
                    throw new IllegalStateException("no user has the id " + id);
                }
            }
            System.out.println(
                    "A lookup took " + (System.nanoTime() - began) / LOOKUPS / 1_000 + " microseconds on average");
        }
    }

    Optional<Keyed<User>> find(String id) {
        return users.query(Query.where("ids = ?", id)).documents().stream().findFirst();
    }

    void makeUp(int count) {
        for (int first = 0; first < count; first += BATCH) {
            users.putAll(IntStream.range(first, Math.min(count, first + BATCH))
                    .mapToObj(number -> Put.of(
                            "user-" + number,
                            new User("User " + number, List.of("crm:C" + number, "billing:" + 7L * number))))
                    .toList());
        }
    }
}
