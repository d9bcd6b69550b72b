/** What a view's builder methods have recorded. */
@NullMarked
package dev.millrace.internal.definition;

import org.jspecify.annotations.NullMarked;
