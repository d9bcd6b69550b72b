/** The log and the documents on PostgreSQL. */
@NullMarked
package dev.millrace.postgres;

import org.jspecify.annotations.NullMarked;
