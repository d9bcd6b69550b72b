package dev.millrace.internal.client;

import dev.millrace.internal.event.EventIds;
import dev.millrace.internal.event.EventMapping;
import dev.millrace.internal.event.NewEvents;
import dev.millrace.log.Append;
import dev.millrace.log.AppendCondition;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.log.NewEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One call's appends as they are to be stored, with an id for every event, so that they can be sent any number of times.
 *
 * @param fresh for each append, how many of its events got their ids here
 */
record StampedAppend(List<Append> appends, List<AppendCondition> conditions, List<Integer> fresh) {
    static StampedAppend of(List<Append> given, List<AppendCondition> conditions, EventMapping mapping, EventIds ids) {
        long now = System.currentTimeMillis();
        List<Append> appends = new ArrayList<>();
        List<Integer> fresh = new ArrayList<>();
        for (Append append : given) {
            List<NewEvent> events = mapping.toStored(append).events();
            fresh.add((int) events.stream().filter(event -> event.id() == null).count());
            appends.add(new Append(
                    append.stream(),
                    append.expected(),
                    events.stream()
                            .map(event -> event.id() == null ? event.withId(ids.next(now)) : event)
                            .toList()));
        }
        NewEvents.checkLimits(appends);
        return new StampedAppend(appends, List.copyOf(conditions), fresh);
    }

    /** An event with a fresh id is new to the caller, even if the server took it for a repeat of a try whose answer was lost. */
    AppendedAll answer(List<Appended> results) {
        return new AppendedAll(IntStream.range(0, results.size())
                .mapToObj(i -> new Appended(
                        results.get(i).version(),
                        results.get(i).position(),
                        Math.max(results.get(i).appended(), fresh.get(i))))
                .toList());
    }
}
