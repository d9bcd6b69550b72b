/**
 * The log and the documents inside the process, on RocksDB.
 *
 * <p>Applications name none of its types: it serves the address {@code embedded}.
 */
@NullMarked
package dev.millrace.rocksdb;

import org.jspecify.annotations.NullMarked;
