package dev.millrace.acceptance.simulation;

import dev.millrace.log.Expected;
import dev.millrace.log.Log;
import dev.millrace.log.Position;
import dev.millrace.query.Cache;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The simulated view, and a plain replay of its events that shares no code with the engine. */
final class Ledger {
    static final String VIEW = "accounts";

    /** Every deposit goes to this key too. */
    static final String BANK = "bank";

    record Account(long sum, int version) {}

    record Deposited(long amount) {}

    /** Changes nothing. */
    record Audited() {}

    record Closed() {}

    /** Makes the fold fail. */
    record Garbled() {}

    /**
     * A key after one of its events.
     *
     * @param sum null if the key is deleted or parked
     */
    record State(Position position, Long sum, boolean parked) {}

    private final Log log;
    private final Map<String, List<State>> histories = new TreeMap<>();
    private final List<Position> positions = new ArrayList<>(List.of(Position.START));

    Ledger(Log log) {
        this.log = log;
    }

    static View<Account> view(int version) {
        return view(version, Field.number("sum"));
    }

    static View<Account> view(int version, Field field) {
        return View.of(VIEW, Account.class)
                .version(version)
                .streams("account-")
                .keys(event -> event.type().equals("Deposited")
                        ? List.of(event.stream().value(), BANK)
                        : List.of(event.stream().value()))
                .on(
                        Deposited.class,
                        (old, deposit) -> new Account((old == null ? 0 : old.sum) + deposit.amount, version))
                .on(Audited.class, (old, audit) -> old)
                .on(Closed.class, (old, closed) -> null)
                .on(Garbled.class, (old, garbled) -> {
                    throw new IllegalStateException("garbled");
                })
                .field(field)
                .cache(version % 3 == 0 ? Cache.NONE : Cache.AUTO)
                .searchable();
    }

    Position append(String stream, Object event) {
        Position position = log.append(stream, Expected.any(), event).position();
        positions.add(position);
        if (stream.startsWith("account-")) {
            replay(stream, event, position);
            if (event instanceof Deposited) {
                replay(BANK, event, position);
            }
        }
        return position;
    }

    /** Forgets the events after a position, which the log has lost. */
    void cutTo(Position head) {
        positions.removeIf(position -> position.isAfter(head));
        histories.values().forEach(history -> history.removeIf(state -> state.position.isAfter(head)));
    }

    List<Position> positions() {
        return positions;
    }

    Set<String> keys() {
        return histories.keySet();
    }

    /** Returns a key's states; the one of revision r is at r, and at 0 is the key before its first event. */
    List<State> history(String key) {
        return histories.getOrDefault(key, List.of(new State(Position.START, null, false)));
    }

    State latest(String key) {
        return history(key).get(history(key).size() - 1);
    }

    /** Returns the states in which a read after a position may find a key. */
    List<State> allowedAfter(String key, Position position) {
        List<State> history = history(key);
        int due = (int) history.stream()
                        .filter(state -> !state.position.isAfter(position))
                        .count()
                - 1;
        return history.subList(due, history.size());
    }

    private void replay(String key, Object event, Position position) {
        State before = latest(key);
        Long sum = before.sum;
        if (event instanceof Deposited deposit) {
            sum = (sum == null ? 0 : sum) + deposit.amount;
        }
        boolean parked = before.parked || event instanceof Garbled;
        List<State> history = new ArrayList<>(history(key));
        history.add(new State(position, parked || event instanceof Closed ? null : sum, parked));
        histories.put(key, history);
    }
}
