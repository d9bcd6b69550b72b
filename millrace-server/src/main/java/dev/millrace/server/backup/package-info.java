/** Copies a running deployment to a directory, and back into any other. */
@NullMarked
package dev.millrace.server.backup;

import org.jspecify.annotations.NullMarked;
