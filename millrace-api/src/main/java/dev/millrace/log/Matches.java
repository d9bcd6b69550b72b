package dev.millrace.log;

import java.util.List;

/**
 * A page of the events that match a query, in log order.
 *
 * @param head the position up to which the page is complete. Give it as {@code after} to the next page or to a condition
 * @param end whether that was the head of the log
 */
public record Matches(List<Event> events, Position head, boolean end) {}
