/** The API's interfaces, as calls to a server. */
@NullMarked
package dev.millrace.internal.client;

import org.jspecify.annotations.NullMarked;
