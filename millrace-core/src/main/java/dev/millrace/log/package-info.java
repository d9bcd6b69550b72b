/** The event log: its API, the rules that all its back ends share, and their contract. */
@NullMarked
package dev.millrace.log;

import org.jspecify.annotations.NullMarked;
