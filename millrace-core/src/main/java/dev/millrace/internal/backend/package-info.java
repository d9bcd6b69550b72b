/** Finds back ends, and holds the data directory. */
@NullMarked
package dev.millrace.internal.backend;

import org.jspecify.annotations.NullMarked;
