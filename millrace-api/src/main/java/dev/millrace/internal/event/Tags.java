package dev.millrace.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.failure.Code;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.limit.Names;
import dev.millrace.log.Tagged;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for an event's tags. */
public final class Tags {

    /** Begins the tag that holds a command's id. An event may have one of these beyond the limit. */
    public static final String COMMAND = "$command:";

    private Tags() {}

    /** Returns valid tags in the order given, each once. */
    public static Set<String> checked(Collection<String> tags) {
        if (tags.isEmpty()) {
            return Set.of();
        }
        Set<String> distinct = new LinkedHashSet<>();
        for (String tag : tags) {
            distinct.add(check(tag));
        }
        int spare = distinct.stream().anyMatch(tag -> tag.startsWith(COMMAND)) ? 1 : 0;
        if (distinct.size() > Limits.EVENT_TAGS + spare) {
            throw Code.TOO_LARGE.failure("there are " + distinct.size() + " tags, and an event can have "
                    + Limits.EVENT_TAGS + "; split the event, or tag only what decisions are made on");
        }
        return Collections.unmodifiableSet(distinct);
    }

    /** Returns the tags that a value gives itself. */
    public static Set<String> of(@Nullable Object data) {
        return data instanceof Tagged tagged ? checked(tagged.tags()) : Set.of();
    }

    /** Returns the length of some tags in UTF-8. */
    public static int bytes(Set<String> tags) {
        int bytes = 0;
        for (String tag : tags) {
            bytes += tag.getBytes(UTF_8).length;
        }
        return bytes;
    }

    private static String check(@Nullable String tag) {
        if (tag == null) {
            throw Code.INVALID_INPUT.failure("a tag is null; leave it out");
        }
        return Names.checkId("tag", tag);
    }

    public static boolean isCommand(String tag) {
        return tag.startsWith(COMMAND);
    }
}
