/** Parses SQL into a syntax tree, and binds its conditions to the fields of a schema. */
@NullMarked
package dev.millrace.internal.sql;

import org.jspecify.annotations.NullMarked;
