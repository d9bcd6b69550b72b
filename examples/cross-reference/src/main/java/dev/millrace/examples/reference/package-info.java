/** Users looked up by any of their ids in other systems. */
@NullMarked
package dev.millrace.examples.reference;

import org.jspecify.annotations.NullMarked;
