package dev.millrace;

import java.util.List;

/**
 * Whether a member should be sent traffic.
 *
 * @param reasons why not; empty if it is ready
 */
public record Health(boolean ready, List<String> reasons) {}
