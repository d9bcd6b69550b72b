package dev.millrace.internal.removal;

import dev.millrace.log.Position;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A part of a site that keeps something of the log's events, or has yet to read some. It is called by one thread. */
public interface DataHolder {

    /** Ends the name of a follower that bears no retention at all. */
    String NEEDS_ALL = ", which needs its whole history";

    /** Begins to replace what may hold data that requests up to a position have erased, and returns what is waited for. */
    List<String> replaceStale(Position goal);

    /** Deletes what has been replaced, and any other trace of erased events. Returns what is waited for. */
    List<String> deleteLeftovers();

    /** Returns, by their names, how far its followers of a rule's streams have got; nothing for one that only another member can tell of. */
    Map<String, Optional<Position>> needs(RetentionRule rule);
}
