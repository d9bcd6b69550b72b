/** Finds out which of a file's records the log already has. */
@NullMarked
package dev.millrace.server.importer.dedup;

import org.jspecify.annotations.NullMarked;
