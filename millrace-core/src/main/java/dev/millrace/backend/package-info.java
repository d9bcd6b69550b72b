/** For back ends: how they are found and opened. */
@NullMarked
package dev.millrace.backend;

import org.jspecify.annotations.NullMarked;
