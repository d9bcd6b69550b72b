package dev.millrace.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.query.Field;
import dev.millrace.query.Query;
import org.junit.jupiter.api.Test;

class ValuesTest {
    @Test
    void aValueIsComparedAndSpeltAsARecordWouldBe() {
        assertThat(Field.text("a"))
                .isEqualTo(Field.text("a"))
                .hasSameHashCodeAs(Field.text("a"))
                .isNotEqualTo(Field.text("a").indexed())
                .isNotEqualTo(Query.all())
                .hasToString("Field[name=a, type=TEXT, hasIndex=false]");
        assertThat(Query.all())
                .isEqualTo(Query.all().cursor(null))
                .isNotEqualTo(Query.all().cursor("c"));
    }
}
