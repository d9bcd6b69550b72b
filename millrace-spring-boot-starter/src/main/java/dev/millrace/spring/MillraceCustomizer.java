package dev.millrace.spring;

import dev.millrace.Millrace;

/** A bean of this type changes the builder after the properties have been set on it. It cannot inject {@link Millrace}. */
@FunctionalInterface
public interface MillraceCustomizer {
    /** Returns the builder to go on with. */
    Millrace.Builder customize(Millrace.Builder builder);
}
