/** The one exception root and its stable codes. */
@NullMarked
package dev.millrace.failure;

import org.jspecify.annotations.NullMarked;
