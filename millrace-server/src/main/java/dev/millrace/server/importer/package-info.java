/** Checks the records of a JSON, JSON Lines or CSV file, and writes them into the log or into a collection. */
@NullMarked
package dev.millrace.server.importer;

import org.jspecify.annotations.NullMarked;
