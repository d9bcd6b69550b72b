/** Background work as steps, so that threads run it in production and a seeded schedule runs it in simulation. */
@NullMarked
package dev.millrace.task;

import org.jspecify.annotations.NullMarked;
