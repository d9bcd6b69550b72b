package dev.millrace.acceptance;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** An API package and the package that implements it may use each other. */
    private static final Map<String, String> IMPLEMENTS = Map.of(
            "dev.millrace.internal.json",
            "dev.millrace.json",
            "dev.millrace.internal.event",
            "dev.millrace.log",
            "dev.millrace.internal.definition",
            "dev.millrace.view",
            "dev.millrace.internal.command",
            "dev.millrace.command",
            "dev.millrace.internal.client",
            "dev.millrace.client",
            "dev.millrace.spi.cluster",
            "dev.millrace.cluster");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("testkit") && !location.contains("testsupport"))
            .importPackages("dev.millrace");

    @Test
    void importsRunOneWay() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return SliceIdentifier.of(
                                IMPLEMENTS.getOrDefault(type.getPackageName(), type.getPackageName()));
                    }

                    @Override
                    public String getDescription() {
                        return "packages";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void noInternalTypeIsInAPublicSignature() {
        List<JavaClass> published = PRODUCT.stream()
                .filter(type -> isIn(type, "millrace-api") || isIn(type, "millrace-core"))
                .filter(type -> !isInternal(type) && isVisible(type))
                .toList();

        assertThat(published).extracting(JavaClass::getSimpleName).contains("Millrace", "View", "LogStore");
        assertThat(published)
                .allSatisfy(
                        type -> assertThat(signaturesOf(type).flatMap(each -> each.getAllInvolvedRawTypes().stream()))
                                .as(type.getName())
                                .noneMatch(ArchitectureTest::isInternal));
    }

    /** The module path refuses a package that lies in two jars. */
    @Test
    void theApiSharesNoPackageWithAnotherModule() {
        Map<Boolean, Set<String>> packages = PRODUCT.stream()
                .collect(Collectors.partitioningBy(
                        type -> isIn(type, "millrace-api"),
                        Collectors.mapping(JavaClass::getPackageName, Collectors.toSet())));

        assertThat(packages.get(true)).isNotEmpty().doesNotContainAnyElementsOf(packages.get(false));
    }

    @Test
    void noMapperCanBeReconfiguredFromOutsideItsClass() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> field.getModifiers().contains(JavaModifier.STATIC))
                        .filter(field -> field.getRawType().isAssignableTo(ObjectMapper.class)))
                .isNotEmpty()
                .allMatch(field -> field.getModifiers().contains(JavaModifier.PRIVATE));
    }

    private static Stream<JavaType> signaturesOf(JavaClass type) {
        List<JavaCodeUnit> calls =
                type.getCodeUnits().stream().filter(ArchitectureTest::isPublic).toList();
        return Stream.<Stream<? extends JavaType>>of(
                        type.getSuperclass().stream(),
                        type.getInterfaces().stream(),
                        type.getFields().stream()
                                .filter(ArchitectureTest::isPublic)
                                .map(JavaField::getType),
                        calls.stream().map(JavaCodeUnit::getReturnType),
                        calls.stream().flatMap(call -> call.getParameterTypes().stream()))
                .flatMap(each -> each);
    }

    private static boolean isIn(JavaClass type, String module) {
        return type.getSource().orElseThrow().getUri().toString().contains("/" + module + "/");
    }

    private static boolean isInternal(JavaClass type) {
        return type.getBaseComponentType().getPackageName().startsWith("dev.millrace.internal");
    }

    private static boolean isVisible(JavaClass type) {
        return isPublic(type)
                && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
    }

    private static boolean isPublic(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
