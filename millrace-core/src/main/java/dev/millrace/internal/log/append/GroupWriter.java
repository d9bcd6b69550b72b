package dev.millrace.internal.log.append;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import dev.millrace.internal.log.notice.RedactedLog;
import dev.millrace.log.Appended;
import dev.millrace.log.AppendedAll;
import dev.millrace.spi.log.LogStore;
import dev.millrace.spi.log.Place;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a group of requests in one commit, with the outcome that they would have had one after another.
 *
 * <p>Repeats and conflicts are rare, so the first try looks nothing up and leaves the store to object. Only then are
 * the facts read and each request judged. Another process can overtake that judgement too; but each time it does, one
 * of the group has become a repeat or a conflict, so the tries come to an end.
 */
public final class GroupWriter {
    private final LogStore store;
    private final RedactedLog reader;
    private final InstantSource clock;
    private final Consumer<AppendRequest> putOff;

    /** Takes in {@code putOff} what checks a slow request's conditions elsewhere, and then submits it again. */
    public GroupWriter(LogStore store, RedactedLog reader, InstantSource clock, Consumer<AppendRequest> putOff) {
        this.putOff = putOff;
        this.store = store;
        this.reader = reader;
        this.clock = clock;
    }

    /** Returns what answers every request, or throws the store's failure. */
    Runnable write(List<AppendRequest> group) {
        Optional<Runnable> answers = tryWrite(group, null);
        for (int tries = 0; answers.isEmpty(); tries++) {
            if (tries > 2 * group.stream().mapToInt(AppendRequest::events).sum() + 8) {
                throw new MillraceException(
                        Code.UNAVAILABLE,
                        Service.LOG,
                        "the log keeps refusing an append that its contents allow; try again",
                        null);
            }
            answers = tryWrite(group, new StreamState(store, reader, group));
        }
        return answers.get();
    }

    private Optional<Runnable> tryWrite(List<AppendRequest> group, @Nullable StreamState facts) {
        var draft = new BatchBuilder(clock.instant(), reader::notices);
        List<Consumer<List<Place>>> answers = new ArrayList<>(group.size());
        for (AppendRequest request : group) {
            try {
                List<AppendDecision> rulings =
                        facts == null ? AppendDecision.assume(request) : AppendDecision.judge(request, facts, draft);
                if (AppendDecision.writeAnything(rulings)) {
                    if (request.isSlow()) {
                        answers.add(places -> putOff.accept(request));
                        continue;
                    }
                    draft.require(request);
                }
                rulings.forEach(ruling -> ruling.addTo(draft));
                answers.add(places -> request.answer().complete(answer(rulings, places)));
            } catch (MillraceException refusal) {
                if (refusal.service().isPresent()) {
                    throw refusal;
                }

                // It may rest on events of the draft, so it only stands once they are written.
                answers.add(places -> request.answer().completeExceptionally(refusal));
            }
        }
        return draft.writeTo(store).map(places -> () -> answers.forEach(answer -> answer.accept(places)));
    }

    private static AppendedAll answer(List<AppendDecision> rulings, List<Place> places) {
        var results = new Appended[rulings.size()];
        Arrays.setAll(results, i -> rulings.get(i).answer(places));
        return new AppendedAll(List.of(results));
    }
}
