/** What the project's own tests share. */
@NullMarked
package dev.millrace.testsupport;

import org.jspecify.annotations.NullMarked;
