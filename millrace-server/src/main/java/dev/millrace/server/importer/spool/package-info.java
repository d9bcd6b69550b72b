/** Holds checked records and their hashes on disk, so that a file of any size fits a small heap. */
@NullMarked
package dev.millrace.server.importer.spool;

import org.jspecify.annotations.NullMarked;
