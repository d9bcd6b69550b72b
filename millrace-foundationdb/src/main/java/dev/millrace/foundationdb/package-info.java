/** The log on FoundationDB. */
@NullMarked
package dev.millrace.foundationdb;

import org.jspecify.annotations.NullMarked;
