package dev.millrace.query;

import dev.millrace.json.Json;
import java.util.List;

/** A document as a query sees it. */
public interface Row {
    String key();

    /** Returns the values of the field with this number in the {@link Schema}; none if it is missing or null. */
    List<Object> values(int field);

    Json document();
}
