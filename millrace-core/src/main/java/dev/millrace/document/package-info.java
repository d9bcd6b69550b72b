/** The contract of the store that holds documents, checkpoints and the catalog. */
@NullMarked
package dev.millrace.document;

import org.jspecify.annotations.NullMarked;
