package dev.millrace.internal.view.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonDigestTest {
    @Test
    void digestsAreEqualExactlyForTheSameValues() {
        List<Json> values = Stream.of(
                        "null",
                        "true",
                        "false",
                        "0",
                        "-0.0",
                        "1",
                        "1.0",
                        "10e-1",
                        "'1'",
                        "'p1'",
                        "''",
                        "'null'",
                        "'a'",
                        "'\\u0061'",
                        "'\\u0000a'",
                        "'abcde'",
                        "'bbcde'",
                        "'abcdf'",
                        "9007199254740993",
                        "9007199254740992",
                        "1e99999999999",
                        "2e99999999999",
                        "[]",
                        "{}",
                        "[[]]",
                        "[1,2]",
                        "[2,1]",
                        "[[1],2]",
                        "[1,[2]]",
                        "{'a':null}",
                        "{'a':1,'b':2}",
                        "{'b':2,'a':1.00}",
                        "{'a':2,'b':1}",
                        "{'a':{'b':1}}",
                        "{'b':{'a':1}}",
                        "{'a':{'x':1},'b':{'y':2}}",
                        "{'a':{'y':2},'b':{'x':1}}")
                .map(text -> Json.parse(text.replace('\'', '"')))
                .toList();

        for (Json left : values) {
            for (Json right : values) {
                assertThat(JsonDigest.of(left) == JsonDigest.of(right))
                        .as("%s and %s", left, right)
                        .isEqualTo(left.sameValue(right));
            }
        }
    }
}
