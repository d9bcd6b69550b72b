package dev.millrace.index;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.List;

/** A field's value, or a passage of a long one, with the places that matched. The text is plain: escape it for HTML. */
public record Highlight(String text, List<Mark> marks) {
    /** The arguments of {@code text.substring} that give what matched. Marks are in order, and do not overlap. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @JsonPropertyOrder({"from", "to"})
    public record Mark(int from, int to) {}
}
