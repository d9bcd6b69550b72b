package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.log.Expected;
import dev.millrace.spring.Contexts.Noted;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;

/** Spring's test framework keeps each distinct context open while it starts the next. */
class TestContextsTest {
    @TempDir
    static Path configured;

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(MillraceAutoConfiguration.class)
    static class Application {}

    @SpringBootTest(classes = Application.class)
    static class First {}

    @SpringBootTest(classes = Application.class, properties = "other=true")
    static class Second {}

    @SpringBootTest(classes = Application.class)
    static class FirstConfigured {
        @DynamicPropertySource
        static void data(DynamicPropertyRegistry properties) {
            properties.add("millrace.data", configured::toString);
        }
    }

    @SpringBootTest(classes = Application.class, properties = "other=true")
    static class SecondConfigured extends FirstConfigured {}

    @Test
    void eachContextHasADirectoryOfItsOwnUntilItCloses() {
        Path temporary = runTogether(First.class, Second.class);

        assertThat(temporary).doesNotExist();
        assertThat(Path.of(MillraceProperties.DEFAULT_DATA)).doesNotExist();
    }

    @Test
    void aConfiguredDirectoryGoesToTheFirstContext() {
        runTogether(FirstConfigured.class, SecondConfigured.class);

        assertThat(configured.resolve("log")).isNotEmptyDirectory();
    }

    /** Returns the second context's directory. */
    private static Path runTogether(Class<?> one, Class<?> other) {
        TestContext first = new TestContextManager(one).getTestContext();
        TestContext second = new TestContextManager(other).getTestContext();
        try {
            for (TestContext each : new TestContext[] {first, second}) {
                each.getApplicationContext().getBean(Millrace.class).log().append("s", Expected.none(), new Noted("a"));
            }
            Path directory =
                    second.getApplicationContext().getBean(TestDirectory.class).path();
            assertThat(directory.resolve("log")).isNotEmptyDirectory();
            return directory;
        } finally {
            first.markApplicationContextDirty(null);
            second.markApplicationContextDirty(null);
        }
    }
}
