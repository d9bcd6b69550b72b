package dev.millrace.elasticsearch;

import dev.millrace.spi.search.TextQuery;
import java.util.List;
import java.util.Map;

/**
 * Translates the words of a lookup into the query DSL.
 *
 * @param needsAll whether the words are ones that must all match. A stop word of the user's own analyser then matches every
 *     document, and otherwise none
 */
record WordsDsl(ServerFields fields, boolean needsAll) {
    static Object of(TextQuery text, ServerFields fields) {
        return new WordsDsl(fields, text instanceof TextQuery.All).query(text);
    }

    private Object query(TextQuery text) {
        if (text instanceof TextQuery.Leaf leaf) {
            return words(leaf);
        }
        if (text instanceof TextQuery.Weighted weighted) {
            return Map.of("bool", Map.of("must", query(weighted.part()), "boost", weighted.weight()));
        }
        if (text instanceof TextQuery.Fixed fixed) {
            return Map.of("constant_score", Map.of("filter", query(fixed.part()), "boost", fixed.score()));
        }
        List<Object> parts =
                ((TextQuery.Compound) text).parts().stream().map(this::query).toList();
        if (text instanceof TextQuery.Best) {
            return Map.of("dis_max", Map.of("queries", parts));
        }
        if (text instanceof TextQuery.Any) {
            return QueryDsl.any(parts);
        }
        return parts.size() == 1 ? parts.get(0) : Map.of("bool", Map.of("must", parts));
    }

    private Object words(TextQuery.Leaf leaf) {
        String field = fields.nameOf(leaf.slot());
        if (leaf instanceof TextQuery.Phrase phrase) {
            String analysed = fields.analysed().get(leaf.slot());
            String typed = phrase.typed();
            return Map.of(
                    "match_phrase",
                    analysed == null || typed == null
                            ? Map.of(field, String.join(" ", phrase.words()))
                            : Map.of(analysed, Map.of("query", typed, "zero_terms_query", needsAll ? "all" : "none")));
        }
        if (leaf instanceof TextQuery.OneOf oneOf) {
            return Map.of("terms", Map.of(field, oneOf.words()));
        }
        if (leaf instanceof TextQuery.Prefix prefix) {
            return Map.of("prefix", Map.of(field, prefix.start()));
        }
        var near = (TextQuery.Near) leaf;
        // The usual rewrite keeps only the nearest fifty words.
        return Map.of(
                "fuzzy",
                Map.of(
                        field,
                        Map.of(
                                "value",
                                near.word(),
                                "fuzziness",
                                near.edits(),
                                "prefix_length",
                                near.fixed(),
                                "rewrite",
                                "constant_score")));
    }
}
