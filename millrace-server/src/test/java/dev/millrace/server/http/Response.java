package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.internal.json.JsonCodec;
import java.io.IOException;
import java.net.http.HttpHeaders;
import java.util.List;
import org.assertj.core.api.AbstractStringAssert;

/** A reply as a test sees it. */
record Response(int status, HttpHeaders headers, String body) {

    Response ok() {
        assertThat(status).as(body).isBetween(200, 299);
        return this;
    }

    /** Asserts that this is a problem with a status and a code, and returns an assertion on its detail. */
    AbstractStringAssert<?> fails(int expectedStatus, String code) {
        assertThat(status).as(body).isEqualTo(expectedStatus);
        assertThat(header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(text("/code")).isEqualTo(code);
        assertThat(json("/status").asInt()).isEqualTo(status);
        assertThat(headers.firstValue("Retry-After").isPresent()).isEqualTo(status == 429 || status == 503);
        return assertThat(text("/detail"));
    }

    String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    JsonNode json(String pointer) {
        try {
            return JsonCodec.readTree(body).requiredAt(pointer);
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + body, e);
        }
    }

    String text(String pointer) {
        return json(pointer).asText();
    }

    /** Returns one member of each element of an array. */
    List<String> each(String pointer, String member) {
        return json(pointer)
                .valueStream()
                .map(element -> element.required(member).asText())
                .toList();
    }
}
