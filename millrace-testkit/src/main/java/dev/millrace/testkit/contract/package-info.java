/** For authors of back ends: the suite that each kind of store, and the grid, must pass. */
@NullMarked
package dev.millrace.testkit.contract;

import org.jspecify.annotations.NullMarked;
