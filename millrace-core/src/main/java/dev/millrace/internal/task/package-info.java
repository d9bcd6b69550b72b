/** Background work as steps, so that threads run it in production and a seeded schedule in simulation. */
@NullMarked
package dev.millrace.internal.task;

import org.jspecify.annotations.NullMarked;
