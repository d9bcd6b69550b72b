/** The search index on Elasticsearch 8 or OpenSearch 2, over plain HTTP. */
@NullMarked
package dev.millrace.elasticsearch;

import org.jspecify.annotations.NullMarked;
