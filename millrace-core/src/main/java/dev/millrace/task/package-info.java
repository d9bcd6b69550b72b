/**
 * Background work as steps, so that threads run it in production and a seeded schedule runs it in simulation.
 *
 * <p>Applications meet only {@link dev.millrace.task.Registration}. The other public types are for back ends and
 * Millrace's own modules.
 */
@NullMarked
package dev.millrace.task;

import org.jspecify.annotations.NullMarked;
