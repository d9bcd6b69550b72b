package dev.millrace.spi.search;

import dev.millrace.json.Json;
import dev.millrace.spi.query.Schema;

/**
 * What a search index is made from.
 *
 * @param settings a JSON object of the user's own index settings, for Elasticsearch and OpenSearch
 * @param mappings a JSON object of the user's own mappings, likewise
 */
public record IndexDefinition(Schema schema, Json settings, Json mappings) {}
