/** Builds, switches, statuses and the other controls, and the deletion of old generations. */
@NullMarked
package dev.millrace.internal.view.operate;

import org.jspecify.annotations.NullMarked;
