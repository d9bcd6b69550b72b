package dev.millrace.internal.source;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.definition.RowFold;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.query.Field;
import dev.millrace.spi.source.RowShape;
import dev.millrace.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares a view's definition with the source that it names. */
record SourceViewCheck(SourceRegistry registry, Map<String, Source> declared) {
    private static final Logger LOG = LoggerFactory.getLogger(SourceViewCheck.class);

    /** @param isKnown whether this version has been applied before. A column that is dropped later must not stop a start */
    void run(ViewDefinition<?> view, RowFold rows, BooleanSupplier isKnown) {
        checkExists(view.name(), rows.source());
        if (rows.map() != null || view.fields().isEmpty()) {
            return;
        }
        shapeOf(view.name(), rows.source(), isKnown)
                .flatMap(shape -> faultOf(view, rows.source(), shape))
                .ifPresent(fault -> {
                    if (!isKnown.getAsBoolean()) {
                        throw Code.INVALID_CONFIGURATION.failure(fault);
                    }
                    LOG.warn("{}", fault);
                });
    }

    private void checkExists(String view, String source) {
        if (!registry.cached().containsKey(source) && !registry.refresh().containsKey(source)) {
            throw Code.INVALID_CONFIGURATION.failure("view " + view + " names the source " + source
                    + ", which is not declared; declare it"
                    + Spelling.nearest(source, List.copyOf(registry.cached().keySet()))
                            .map(nearest -> ", or did you mean " + nearest + "?")
                            .orElse(""));
        }
    }

    /** While the database cannot be read, a known version starts unchecked, and a new one is refused. */
    private Optional<RowShape> shapeOf(String view, String source, BooleanSupplier isKnown) {
        try {
            return Optional.ofNullable(declared.get(source)).flatMap(Source::shape);
        } catch (MillraceException e) {
            if (isKnown.getAsBoolean()) {
                return Optional.empty();
            }
            throw e.code()
                    .failure("the fields of view " + view + ", which is new, cannot be checked: " + e.getMessage(), e);
        }
    }

    private static Optional<String> faultOf(ViewDefinition<?> view, String source, RowShape shape) {
        return view.fields().stream()
                .map(Field::name)
                .filter(field -> !shape.mayHave(field))
                .findFirst()
                .map(field -> "view " + view.name() + " declares the field " + field + ", and the rows of source "
                        + source + " have no such column; see its `include` and `omit`"
                        + Spelling.nearest(field, shape.paths())
                                .filter(nearest -> Spelling.isNear(field, nearest))
                                .map(nearest -> ", or did you mean " + nearest + "?")
                                .orElse(""));
    }
}
