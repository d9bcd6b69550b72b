/** Reads CSV and JSON files into records, and fills templates from them. */
@NullMarked
package dev.millrace.server.importer.parse;

import org.jspecify.annotations.NullMarked;
