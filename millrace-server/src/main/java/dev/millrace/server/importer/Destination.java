package dev.millrace.server.importer;

import dev.millrace.server.client.Value;
import java.util.List;
import java.util.Optional;

/** Where records go. One thread prepares them while another sends. */
interface Destination {
    /** Returns the templates in use; none if the records are as {@code export} writes them. */
    List<Template> templates();

    /** Returns the field that is the event's time, if there is just one. */
    Optional<String> timeField();

    /** Returns whether a record wraps what is to be stored, rather than being it. */
    boolean takesEnvelopes();

    /** Checks a record and makes it ready to send. */
    Item prepare(Value record, Records source, long number);

    /** Writes all of the items or none, and returns how many were new. */
    long send(List<Item> items);

    /** Returns what the user should know about what was written. */
    List<String> notes();
}
