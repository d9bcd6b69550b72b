/** Reads millrace.yaml, and the view definitions that the catalog keeps. */
@NullMarked
package dev.millrace.server.config;

import org.jspecify.annotations.NullMarked;
