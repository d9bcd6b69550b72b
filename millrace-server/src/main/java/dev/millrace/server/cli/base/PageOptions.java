package dev.millrace.server.cli.base;

import dev.millrace.internal.limit.Limits;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The {@code --limit} option. */
public final class PageOptions {
    @Option(
            names = "--limit",
            order = 50,
            paramLabel = "N|all",
            converter = LimitConverter.class,
            description = "How many to print. Default: 100.")
    private long limit = Limits.DEFAULT_PAGE_ITEMS;

    public long limit() {
        return limit;
    }

    static final class LimitConverter implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("all|[1-9]\\d{0,17}")) {
                throw new TypeConversionException("give a number from 1, or all");
            }
            return text.equals("all") ? Long.MAX_VALUE : Long.parseLong(text);
        }
    }

    /** Returns how many items to ask for, after so many have been read. */
    public int next(int read) {
        return (int) Math.min(limit - read, Limits.PAGE_ITEMS);
    }
}
