package dev.millrace.internal.json;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What reflection tells of a class. */
final class JavaTypes {
    static final String JACKSON_2 = "com.fasterxml.jackson.";

    private JavaTypes() {}

    @SuppressWarnings("ReferenceEquality")
    static boolean isFromJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    static boolean isFromJackson(Class<?> type) {
        return type.getName().startsWith(JACKSON_2);
    }

    /** Returns a class and its supertypes, without the JDK's. */
    static Stream<Class<?>> hierarchy(Class<?> type) {
        return isFromJdk(type)
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(type),
                        Stream.<Class<?>>concat(
                                        Stream.ofNullable(type.getSuperclass()), Arrays.stream(type.getInterfaces()))
                                .flatMap(JavaTypes::hierarchy));
    }

    /** Returns every place from which Jackson takes annotations for a class. */
    static Stream<AnnotatedElement> elements(Class<?> type) {
        return hierarchy(type).flatMap(JavaTypes::declaredBy);
    }

    /** Returns an element's annotations, with Jackson's bundles opened. */
    static List<Annotation> annotations(AnnotatedElement element) {
        return Arrays.stream(element.getDeclaredAnnotations())
                .flatMap(each -> each.annotationType().isAnnotationPresent(JacksonAnnotationsInside.class)
                        ? Arrays.stream(each.annotationType().getDeclaredAnnotations())
                        : Stream.of(each))
                .toList();
    }

    private static Stream<AnnotatedElement> declaredBy(Class<?> type) {
        List<Executable> code = Stream.<Executable>concat(
                        Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getDeclaredConstructors()))
                .toList();
        return Stream.<Stream<? extends AnnotatedElement>>of(
                        Stream.of(type),
                        Arrays.stream(type.getDeclaredFields()),
                        code.stream(),
                        code.stream().flatMap(each -> Arrays.stream(each.getParameters())))
                .flatMap(each -> each);
    }
}
