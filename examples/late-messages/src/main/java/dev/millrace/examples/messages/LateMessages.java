package dev.millrace.examples.messages;

import dev.millrace.Millrace;
import dev.millrace.log.Expected;
import dev.millrace.log.NewEvent;
import dev.millrace.query.Field;
import dev.millrace.view.After;
import dev.millrace.view.Part;
import dev.millrace.view.View;
import dev.millrace.view.ViewControl;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Another system sends each product's whole state with a version, in no reliable order. Search shows the newest. */
public final class LateMessages {
    /** A message's data, and so the document. */
    public record Product(String name) {}

    /** A message's metadata. */
    public record Envelope(long version) {}

    private static final View<Product> PRODUCTS = View.of("products", Product.class)
            .streams("product-")
            .latest()
            .newest(event -> event.metadata().as(Envelope.class).version())
            .field(Field.text("name"))
            .searchable();
    private static final After CURRENT = After.HEAD.waitingUpTo(Duration.ofMinutes(1));

    private final Millrace millrace;

    private LateMessages(Millrace millrace) {
        this.millrace = millrace;
    }

    /** Takes the URL of Elasticsearch or OpenSearch. */
    public static void main(String[] arguments) throws InterruptedException {
        run(
                Millrace.builder()
                        .name("late-messages")
                        .search(arguments.length > 0 ? arguments[0] : "http://localhost:9200"),
                System.out::println);
    }

    static void run(Millrace.Builder builder, Consumer<String> out) throws InterruptedException {
        try (Millrace millrace = builder.view(PRODUCTS).start()) {
            var feed = new LateMessages(millrace);
            ViewControl index = millrace.control("products");

            feed.receive("kettle", 2, "blue kettle");
            feed.receive("kettle", 1, "old kettle");
            feed.receive("pan", 2, null);
            feed.receive("pan", 1, "discontinued pan");
            out.accept("Late messages change nothing: " + feed.search(CURRENT));

            index.pause(Part.SEARCH);
            feed.receive("kettle", 3, "green kettle");
            out.accept("While the index is paused, the grid has "
                    + millrace.view(PRODUCTS)
                            .after(CURRENT)
                            .get("product-kettle")
                            .orElseThrow()
                            .name() + " and search has " + feed.search(After.ANY));

            index.reindex();
            while (index.status().building() != null) {
                Thread.sleep(100);
            }
            index.resume(Part.SEARCH);
            feed.receive("pot", 1, "red pot");
            out.accept("After a reindex and a resume: " + feed.search(CURRENT));
        }
    }

    /** Takes a message in; one with no name deletes the product. The id makes a second delivery harmless. */
    private void receive(String product, long version, @Nullable String name) {
        NewEvent message = NewEvent.of("ProductChanged", name == null ? null : new Product(name))
                .withId("v" + version)
                .withMetadata(new Envelope(version));
        millrace.log().append("product-" + product, Expected.any(), message);
    }

    private List<String> search(After freshness) {
        return millrace.view(PRODUCTS).after(freshness).search("").hits().stream()
                .map(hit -> hit.document().name())
                .sorted()
                .toList();
    }
}
