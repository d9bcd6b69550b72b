/** For back ends: the contract of the store that holds documents, collections and the catalog. */
@NullMarked
package dev.millrace.document;

import org.jspecify.annotations.NullMarked;
