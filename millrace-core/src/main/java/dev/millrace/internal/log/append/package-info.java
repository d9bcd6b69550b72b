/** The commit path: grouping appends, and deciding on repeats and conflicts. */
@NullMarked
package dev.millrace.internal.log.append;

import org.jspecify.annotations.NullMarked;
