package dev.millrace.cluster;

import dev.millrace.task.Registration;
import java.util.function.Consumer;

/**
 * This member's place in a group, whose members share the 256 partitions.
 *
 * <p>While the cluster is settled, each id has exactly one owner. Around a change an id may be handled twice or not at
 * all: use a consumer for work that must not be lost.
 */
public interface Group extends AutoCloseable {
    /** Returns the present assignment, without a call to another member. Once this is closed, it has no owners. */
    Assignment assignment();

    default boolean isHandledByMe(String id) {
        return assignment().partitions().contains(Partitions.of(id));
    }

    /** Tells a listener the present assignment and then each new one, in order. An exception from a listener is logged and ignored. */
    Registration onChange(Consumer<Assignment> listener);

    /** Leaves the group, which hands this member's partitions to the others. */
    @Override
    void close();
}
