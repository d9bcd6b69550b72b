package dev.millrace.internal.view.read;

import dev.millrace.document.Document;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.task.DeepStack;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.TableFold;
import dev.millrace.log.Event;
import dev.millrace.log.Position;
import dev.millrace.view.History;
import dev.millrace.view.History.Effect;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Works out what some of a key's events did to its document, by folding the key anew. */
final class EventEffects {
    private EventEffects() {}

    /**
     * Returns the events with their effects.
     *
     * @param events some that follow each other, newest first
     * @param hasOlder whether the key has events before those
     */
    static List<History.Step> of(TableFold table, String key, List<Event> events, boolean hasOlder) {
        Projection projection = table.projection();
        if (!projection.needsOnlyLast() && table.isShortened(key)) {
            return events.stream()
                    .map(event -> new History.Step(event, Effect.UNKNOWN))
                    .toList();
        }
        Projection.KeyFold<?> fold = projection.resume(Document.unborn(key));
        if (hasOlder) {
            Position first = events.get(events.size() - 1).position();
            DocumentReplay.feed(new KeyEvents(table.log(), projection, key, first), event -> {
                if (first.isAfter(event.position()) && projection.keysOf(event).contains(key)) {
                    fold.take(event);
                }
                return true;
            });
        }
        return DeepStack.call("replay", () -> {
            Deque<History.Step> steps = new ArrayDeque<>();
            for (int i = events.size() - 1; i >= 0; i--) {
                Document before = fold.document();
                fold.take(events.get(i));
                steps.addFirst(new History.Step(events.get(i), effect(before, fold.document())));
            }
            return List.copyOf(steps);
        });
    }

    private static Effect effect(Document before, Document after) {
        boolean isSame = before.state() == after.state() && JsonCodec.sameValue(before.body(), after.body());
        if (after.state() == Document.State.PARKED) {
            return isSame ? Effect.PARKED : Effect.FAILED;
        }
        if (isSame) {
            // The memo is the highest rank so far, and null in a view without any.
            return !after.memo().isNull() && after.memo().equals(before.memo()) ? Effect.OUTDATED : Effect.UNCHANGED;
        }
        return after.state() == Document.State.DELETED ? Effect.DELETED : Effect.CHANGED;
    }
}
