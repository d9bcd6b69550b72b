/** The client of a Millrace server. */
@NullMarked
package dev.millrace.client;

import org.jspecify.annotations.NullMarked;
