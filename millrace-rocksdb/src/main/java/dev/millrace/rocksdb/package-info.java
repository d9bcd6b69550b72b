/** The log and the documents inside the process, on RocksDB. */
@NullMarked
package dev.millrace.rocksdb;

import org.jspecify.annotations.NullMarked;
