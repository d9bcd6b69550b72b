/** An order service on Spring Boot, whose clients read their own writes and search their orders. */
@NullMarked
package dev.millrace.examples.orders;

import org.jspecify.annotations.NullMarked;
