/** Sources: tables, collections and topics of other systems that Millrace follows. */
@NullMarked
package dev.millrace.source;

import org.jspecify.annotations.NullMarked;
