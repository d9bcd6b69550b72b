/** Plans pages and SQL statements, and gathers their results from the members that hold the data. */
@NullMarked
package dev.millrace.internal.plan;

import org.jspecify.annotations.NullMarked;
