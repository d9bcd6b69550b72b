/**
 * The contract of the store that holds documents, checkpoints and the catalog.
 *
 * <p>It is for back ends. Applications meet only {@link dev.millrace.document.Revision}.
 */
@NullMarked
package dev.millrace.document;

import org.jspecify.annotations.NullMarked;
