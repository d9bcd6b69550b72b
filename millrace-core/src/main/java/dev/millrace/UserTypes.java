package dev.millrace;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.query.Field;

/** Gives an instance's registry of events and its Jackson modules to the definitions that the application hands in. */
record UserTypes(EventMapping events) {
    static UserTypes of(Settings settings) {
        return new UserTypes(new EventMapping(settings.events, Mapping.with(settings.modules)));
    }

    void check(CollectionDefinition<?> collection) {
        events.json().shapeOf(collection.type()).ifPresent(shape -> {
            for (Field field : collection.fields()) {
                shape.checkHas(field.name(), "collection " + collection.name());
            }
        });
    }
}
