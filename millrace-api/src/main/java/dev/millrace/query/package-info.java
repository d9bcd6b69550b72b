/** Declared fields, queries and their results. */
@NullMarked
package dev.millrace.query;

import org.jspecify.annotations.NullMarked;
