/** The followers that fill a generation's copies. */
@NullMarked
package dev.millrace.internal.view.write;

import org.jspecify.annotations.NullMarked;
