package dev.millrace.server.cli.log;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Names;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Refuses what cannot be a tag. An empty one, as from a variable that is not set, would filter nothing. */
final class TagConverter implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
        try {
            return Names.checkId("tag", text);
        } catch (MillraceException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
