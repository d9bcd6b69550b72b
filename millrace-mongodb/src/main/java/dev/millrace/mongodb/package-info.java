/** Documents, catalog and collections on MongoDB. */
@NullMarked
package dev.millrace.mongodb;

import org.jspecify.annotations.NullMarked;
