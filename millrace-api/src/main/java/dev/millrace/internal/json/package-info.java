/** Jackson's set-up, and the conversion of an application's types to and from JSON. */
@NullMarked
package dev.millrace.internal.json;

import org.jspecify.annotations.NullMarked;
