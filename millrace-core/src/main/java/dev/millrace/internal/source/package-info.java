/** Runs sources: their leases, progress, scans and appends. */
@NullMarked
package dev.millrace.internal.source;

import org.jspecify.annotations.NullMarked;
