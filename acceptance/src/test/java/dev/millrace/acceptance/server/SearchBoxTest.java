package dev.millrace.acceptance.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.acceptance.Http;
import dev.millrace.acceptance.ServerProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Modes, facets and highlights over HTTP and on the command line. */
class SearchBoxTest {
    private static final String VIEWS = """
            views:
              products:
                fold: latest
                fields: {name: text, brand: keyword, price: number, at: date}
                search: {language: english, match: best, weights: {name: 3}, synonyms: [[tv, television]]}
            """;

    @Test
    void aSearchSaysWhatItFoundAndWhy(@TempDir Path directory) {
        try (ServerProcess server = ServerProcess.start(directory, VIEWS)) {
            Http http = server.http();
            List.of(
                            "'Blue kettle','brand':'Acme','price':20",
                            "'Red kettle','brand':'Acme','price':5",
                            "'Television','brand':'Bolt'")
                    .forEach(rest -> http.post(
                                    "/streams/p" + rest.charAt(1),
                                    "{\"events\":[{\"type\":\"Listed\",\"data\":{\"name\":" + rest.replace('\'', '"')
                                            + "}}]}")
                            .ok());
            String search = "/views/products/search?after=head&wait=1m&";

            JsonNode answer = http.get(search
                            + "q=kettke%20teapot&facets=brand,price:10,at:2024-01-01T00:00:00Z&highlight=true&offset=1")
                    .ok();

            assertThat(answer.at("/hits/0/highlights"))
                    .hasToString(json("{'name':[{'text':'Red kettle','marks':[[4,10]]}]}"));
            assertThat(answer.get("facets"))
                    .hasToString(
                            json(
                                    "{'brand':[{'value':'Acme','count':2}],'price':[{'to':10,'count':1},{'from':10,'count':1}],"
                                            + "'at':[{'to':'2024-01-01T00:00:00Z','count':0},{'from':'2024-01-01T00:00:00Z','count':0}]}"));
            assertThat(answer.get("corrected")).hasToString(json("{'kettke':['kettle']}"));
            assertThat(answer.get("relaxed").asBoolean()).isTrue();
            assertThat(http.get(search + "q=tv&match=all").ok().fieldNames())
                    .toIterable()
                    .containsExactly("total", "hits", "cursor", "problems");
            assertThat(Stream.of(
                                    "match=most",
                                    "offset=-1",
                                    "offset=100001",
                                    "facetLimit=0",
                                    "highlight=yes",
                                    "facets=brand,brand")
                            .map(bad -> http.get(search + bad).code()))
                    .containsOnly("invalid_input");
            assertThat(http.get(search + "facets=price").code()).isEqualTo("invalid_query");

            assertThat(server.run(
                                    "search",
                                    "products",
                                    "kettke",
                                    "blu",
                                    "--facets",
                                    "brand,price:10..50",
                                    "--highlight")
                            .ok())
                    .contains("[Blue] [kettle]", "1 hit", "Acme", "10 to below 50");
            assertThat(server.run(
                                    "search",
                                    "products",
                                    "tv red",
                                    "--match",
                                    "any",
                                    "--offset",
                                    "1",
                                    "--facets",
                                    "brand",
                                    "--json")
                            .ok())
                    .contains("\"total\"", "\"facets\"", "Bolt");
        }
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
