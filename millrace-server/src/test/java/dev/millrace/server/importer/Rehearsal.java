package dev.millrace.server.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.server.client.Client;
import dev.millrace.server.client.Value;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An import that keeps the events which it would have sent. */
final class Rehearsal implements Destination {
    static final Layout PLAIN = new Layout("-", null, null, List.of(), null, null, null);

    private static final Client UNUSED = new Client("http://127.0.0.1:1", null, null, Duration.ZERO);

    final List<Item> items = new ArrayList<>();
    final List<Integer> batchSizes = new ArrayList<>();
    private final Layout layout;
    private final Destination log;
    Summary summary;

    /** @param templates of the stream and of the time, as far as given */
    Rehearsal(Layout layout, String... templates) {
        this.layout = layout;
        this.log = new LogDestination(
                UNUSED,
                new EventTemplates(
                        templates.length > 0 ? new Template(templates[0]) : null,
                        null,
                        null,
                        templates.length > 1 ? new Template(templates[1]) : null),
                layout);
    }

    Rehearsal of(String text) {
        return of(new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    Rehearsal of(InputStream in) {
        summary = new Importer(layout, this).run(in, records -> {});
        return this;
    }

    /** Returns the JSON text of one member of each event. */
    List<String> each(String member) {
        return items.stream()
                .map(item -> new Value(item.json())
                        .get("events")
                        .elements()
                        .get(0)
                        .get(member)
                        .toString())
                .toList();
    }

    List<String> streams() {
        return items.stream().map(Item::name).toList();
    }

    @Override
    public long send(List<Item> batch) {
        items.addAll(batch);
        batchSizes.add(batch.size());
        return batch.size();
    }

    @Override
    public List<Template> templates() {
        return log.templates();
    }

    @Override
    public Optional<String> timeField() {
        return log.timeField();
    }

    @Override
    public boolean takesEnvelopes() {
        return log.takesEnvelopes();
    }

    @Override
    public Item prepare(Value record, Records source, long number) {
        return log.prepare(record, source, number);
    }

    @Override
    public List<String> notes() {
        return log.notes();
    }
}
