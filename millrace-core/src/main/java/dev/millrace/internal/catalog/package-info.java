/** Versioned records in the catalog, and leases. */
@NullMarked
package dev.millrace.internal.catalog;

import org.jspecify.annotations.NullMarked;
