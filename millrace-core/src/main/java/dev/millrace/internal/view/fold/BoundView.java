package dev.millrace.internal.view.fold;

import dev.millrace.internal.definition.Folding;
import dev.millrace.internal.definition.ViewDefinition;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.TypeShape;
import dev.millrace.json.Json;
import dev.millrace.log.Filter;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.Fold;
import dev.millrace.view.View;
import java.util.Optional;
import java.util.function.Function;

/** A view's definition together with the event registry and Jackson modules of the instance that runs it. */
public record BoundView<T>(ViewDefinition<T> definition, EventMapping events) {
    /** A view that was compiled from text gets neither, since any member may fold it and must get the same documents. */
    public static <T> BoundView<T> of(View<T> view, EventMapping events) {
        ViewDefinition<T> definition = ViewDefinition.of(view);
        return new BoundView<>(definition, definition.source() == null ? events : EventMapping.plain());
    }

    public static <T> BoundView<T> of(View<T> view) {
        return of(view, EventMapping.plain());
    }

    public ViewOutline outline() {
        Filter taken = definition.folding().taken(events);
        return new ViewOutline(
                definition.name(),
                definition.version(),
                events.toStored(taken),
                definition.folding().keyTag(),
                new Schema(definition.fields()),
                definition.search(),
                definition.manualSwitch(),
                definition.cache(),
                definition.source(),
                shape().orElse(null),
                events.upcastsOf(taken),
                definition.conversions().keySet(),
                definition.folding().isPartial());
    }

    /** Throws {@code invalid_configuration} if the view has no fold, or does not fit its classes. */
    public Projection projection() {
        String name = definition.name();
        shape().ifPresent(shape -> definition.fields().forEach(field -> shape.checkHas(field.name(), "view " + name)));
        Folding<T> folding = definition.folding();
        Fold<?> fold = folding.resolve(name, events);
        return new Projection(folding.taken(events), events, folding.keys(), folding.keyTag(), fold, folding.rank());
    }

    /** Reads a document of this version. */
    public T decode(Json document) {
        return events.json().read(document, definition.folding().type());
    }

    /** Returns what reads a document of an older version, if {@link View#convertingFrom} has named that version. */
    public Optional<Function<Json, T>> conversionFrom(int version) {
        return Optional.ofNullable(definition.conversions().get(version))
                .map(conversion -> document -> conversion.apply(document, events.json()));
    }

    private Optional<TypeShape> shape() {
        return events.json().shapeOf(definition.folding().type());
    }
}
