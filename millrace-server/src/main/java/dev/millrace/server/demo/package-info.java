/** A tour of the command line on made-up shop events. */
@NullMarked
package dev.millrace.server.demo;

import org.jspecify.annotations.NullMarked;
