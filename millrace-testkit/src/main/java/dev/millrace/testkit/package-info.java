/** Helpers for testing an application's views. */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
