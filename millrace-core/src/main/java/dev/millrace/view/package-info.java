/**
 * Views as applications define, read and operate them.
 *
 * <p>Applications begin at {@link dev.millrace.view.View}, {@link dev.millrace.view.ViewReader} and
 * {@link dev.millrace.view.ViewControl}. {@link dev.millrace.view.Projection} and {@link dev.millrace.view.ViewSource}
 * are for Millrace's own modules.
 */
@NullMarked
package dev.millrace.view;

import org.jspecify.annotations.NullMarked;
