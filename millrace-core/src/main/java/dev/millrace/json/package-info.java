/**
 * JSON values that keep every digit and character, and times as JSON spells them.
 *
 * <p>Applications use {@link dev.millrace.json.Json}. The other public types are for back ends and Millrace's own
 * modules.
 */
@NullMarked
package dev.millrace.json;

import org.jspecify.annotations.NullMarked;
