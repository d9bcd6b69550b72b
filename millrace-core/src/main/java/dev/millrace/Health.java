package dev.millrace;

import java.util.List;

/**
 * Whether a member should be restarted, and whether it should be sent traffic.
 *
 * @param live false once it has been closed or its grid has stopped, which only a new start cures. A store that is down
 *     does not count
 * @param reasons why it is not ready; empty if it is
 */
public record Health(boolean live, boolean ready, List<String> reasons) {}
