package dev.millrace;

import dev.millrace.collection.CollectionDefinition;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.json.Mapping;
import dev.millrace.log.Event;
import dev.millrace.query.Field;

/** Gives an instance's registry of events and its Jackson modules to the definitions that the application hands in. */
record UserTypes(EventMapping events) {
    static UserTypes of(Settings settings) {
        return new UserTypes(new EventMapping(settings.events, Mapping.with(settings.modules)));
    }

    /** Returns a consumer of events as they are stored, whose handler gets them as the application sees them. */
    ConsumerDefinition bind(ConsumerDefinition consumer) {
        return new ConsumerDefinition(
                consumer.name(),
                events.toStored(consumer.filter()),
                stored -> {
                    Event event = events.select(consumer.filter(), stored);
                    if (event != null) {
                        consumer.handler().handle(event);
                    }
                },
                consumer.startsAtHead());
    }

    void check(CollectionDefinition<?> collection) {
        events.json().shapeOf(collection.type()).ifPresent(shape -> {
            for (Field field : collection.fields()) {
                shape.checkHas(field.name(), "collection " + collection.name());
            }
        });
    }
}
