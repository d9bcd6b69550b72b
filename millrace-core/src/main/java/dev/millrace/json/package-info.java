/** JSON values that keep every digit and character, and times as JSON spells them. */
@NullMarked
package dev.millrace.json;

import org.jspecify.annotations.NullMarked;
