package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event without tags, for one run of a program. Its {@code .tags} is an empty array, so that a program need not test for
 * null. Yet it has no such property, so a document that keeps whole events gains none.
 */
@SuppressWarnings("unchecked") // Jackson's own deepCopy narrows a generic return type.
final class UntaggedEvent extends JqValues.DraftableObject {
    private static final long serialVersionUID = 1;
    private static final JsonNode NO_TAGS = JqValues.array(List.of()).measured();

    private boolean isRunning = true;

    UntaggedEvent(JqValues.DraftableObject event) {
        super(event);
    }

    /** Makes it a plain object, since a document that holds it must act like one that was read from the store. */
    void end() {
        isRunning = false;
    }

    @Override
    public @Nullable JsonNode get(String name) {
        return isRunning && name.equals(JqJson.TAGS) ? NO_TAGS : super.get(name);
    }

    @Override
    public boolean has(String name) {
        return members.containsKey(name);
    }
}
