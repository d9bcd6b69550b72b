package dev.millrace.server.importer.parse;

import dev.millrace.internal.http.JsonObject;
import dev.millrace.json.Json;
import java.util.List;

/**
 * One record of a file.
 *
 * @param fields the properties of {@code json}; none unless it is an object
 * @param number counts the file's records from 1
 * @param isTable whether the names of its fields are column headings, whose letter case means nothing
 * @param respelled the original cells if a time or a number was normalised, and otherwise none
 */
public record InputRow(Json json, JsonObject fields, long line, long number, boolean isTable, List<String> respelled) {}
