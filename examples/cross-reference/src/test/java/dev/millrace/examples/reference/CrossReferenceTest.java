package dev.millrace.examples.reference;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.testsupport.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrossReferenceTest {
    @Test
    void anyOfAUsersIdsFindsItThroughTheIndex(@TempDir Path data) {
        int count = Project.size(10_000, 2_000_000);
        try (Millrace millrace =
                Millrace.builder().data(data).collection(CrossReference.USERS).start()) {
            var reference = new CrossReference(millrace);

            reference.makeUp(count);

            assertThat(reference.find("crm:C1234").orElseThrow().key()).isEqualTo("user-1234");
            assertThat(reference
                            .find("billing:" + 7L * (count - 1))
                            .orElseThrow()
                            .key())
                    .isEqualTo("user-" + (count - 1));
            assertThat(reference.find("billing:1")).isEmpty();
            assertThat(millrace.sql("SELECT count(*) FROM users").rows().get(0).get(0))
                    .hasToString(Integer.toString(count));
        }
    }
}
