package dev.millrace.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package imports only from those of earlier rows. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("failure"),
            List.of("limit", "task"),
            List.of("json"),
            List.of("log", "cluster", "query"),
            List.of("document"),
            List.of("grid", "index"),
            List.of("backend", "follower", "view"),
            List.of("generation", "consumer", "collection"),
            List.of(""),
            List.of("rocksdb", "lucene", "hazelcast", "postgres", "foundationdb", "mongodb", "elasticsearch", "aws"),
            List.of("server"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit") && !location.contains("testsupport"))
            .importPackages("dev.millrace");

    @Test
    void importsRunOneWay() {
        List<String> all = LAYERS.stream().flatMap(List::stream).toList();
        assertThat(PRODUCT).allMatch(type -> all.contains((type.getPackageName() + "..").split("\\.", -1)[2]));
        for (int row = 0; row < LAYERS.size() - 1; row++) {
            for (String name : LAYERS.get(row)) {
                String[] notBelow = LAYERS.subList(row, LAYERS.size()).stream()
                        .flatMap(List::stream)
                        .filter(other -> !other.equals(name))
                        .map(ArchitectureTest::pattern)
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(pattern(name))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(notBelow)
                        .check(PRODUCT);
            }
        }
    }

    @Test
    void theServersPackagesHaveNoCycle() {
        slices().matching("dev.millrace.server.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    private static String pattern(String name) {
        return name.isEmpty() ? "dev.millrace" : "dev.millrace." + name + "..";
    }
}
