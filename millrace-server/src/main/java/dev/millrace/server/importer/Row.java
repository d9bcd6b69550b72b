package dev.millrace.server.importer;

import java.util.List;

/**
 * One record of a file.
 *
 * @param number counts the file's records from 1
 * @param isTable whether the names of its fields are column headings, whose letter case means nothing
 * @param respelled the cells as the file has them, if the value spells a time or a number otherwise; or else none
 */
record Row(Value value, long line, long number, boolean isTable, List<String> respelled) {}
