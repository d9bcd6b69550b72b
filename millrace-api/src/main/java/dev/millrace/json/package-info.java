/** JSON values that keep every digit and character. */
@NullMarked
package dev.millrace.json;

import org.jspecify.annotations.NullMarked;
