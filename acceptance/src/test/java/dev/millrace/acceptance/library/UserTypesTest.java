package dev.millrace.acceptance.library;

import static dev.millrace.acceptance.library.Shop.HEAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.millrace.Millrace;
import dev.millrace.collection.CollectionDefinition;
import dev.millrace.collection.DocumentCollection;
import dev.millrace.collection.Precondition;
import dev.millrace.collection.PreconditionFailedException;
import dev.millrace.collection.Put;
import dev.millrace.document.Document;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.Events;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import dev.millrace.log.NewEvent;
import dev.millrace.query.Field;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application's registry, modules and document types, in a running instance. */
class UserTypesTest {
    record Billed(long cents) {}

    record Charged(long cents) {}

    record Owed(long owedCents) {}

    record Balance(long balanceCents) {}

    record Moved(String address, List<String> notes) {}

    /** Stores every string backwards, which would ruin the catalog if it reached that. */
    private static final SimpleModule CIPHER = new SimpleModule()
            .addSerializer(String.class, new JsonSerializer<>() {
                @Override
                public void serialize(String text, JsonGenerator out, SerializerProvider provider) throws IOException {
                    out.writeString(new StringBuilder(text).reverse().toString());
                }
            })
            .addDeserializer(String.class, new JsonDeserializer<>() {
                @Override
                public String deserialize(JsonParser in, DeserializationContext context) throws IOException {
                    return new StringBuilder(in.getText()).reverse().toString();
                }
            });

    private static final Events RENAMED = Events.of().alias("Billed", Charged.class);
    private static final View<Owed> CHARGES = View.of("owed", Owed.class)
            .on(Charged.class, (owed, charged) -> new Owed((owed == null ? 0 : owed.owedCents) + charged.cents));

    @TempDir
    Path data;

    @Test
    void modulesApplyOnEveryTypedPathAndToNothingElse() throws Exception {
        View<Moved> homes = View.of("homes", Moved.class).on(Moved.class, (home, moved) -> moved);
        var moved = new Moved("abc", List.of());
        try (Millrace millrace = builder().jacksonModule(CIPHER).view(homes).start()) {
            millrace.log()
                    .append("p", Expected.none(), moved, NewEvent.of(moved).withId("id"));
            var heard = new CompletableFuture<Moved>();
            millrace.consume("c", Filter.ALL, event -> heard.complete(event.data(Moved.class)));
            DocumentCollection<Moved> people = millrace.collection(CollectionDefinition.of("people", Moved.class));
            people.put("p", moved);

            assertThat(millrace.log().events("p")).hasSize(2).allSatisfy(event -> {
                assertThat(event.data().toString()).contains("cba");
                assertThat(event.data(Moved.class)).isEqualTo(moved);
            });
            assertThat(heard.get(2, TimeUnit.MINUTES)).isEqualTo(moved);
            assertThat(millrace.view("homes").after(HEAD).get("p").toString()).contains("cba");
            assertThat(millrace.view(homes).after(HEAD).get("p")).contains(moved);
            assertThat(millrace.collection("people").get("p").toString()).contains("cba");
            assertThat(people.get("p").orElseThrow().document()).isEqualTo(moved);
            assertThat(catchThrowableOfType(
                                    PreconditionFailedException.class,
                                    () -> people.put(Put.of("p", moved), Precondition.absent()))
                            .current(Moved.class))
                    .contains(moved);
        }
        try (Millrace without = builder().start()) {
            assertThat(without.views().get(0).name()).isEqualTo("homes");
            assertThat(without.log().last("p").orElseThrow().data(Moved.class).address)
                    .isEqualTo("cba");
        }
    }

    @Test
    void aValueThatChangesBeforeTheModulesWriteItIsRefused() {
        try (Millrace millrace = builder().jacksonModule(CIPHER).start()) {
            List<String> notes = new ArrayList<>();
            NewEvent event = NewEvent.of(new Moved("abc", notes));
            notes.add("later");

            assertThatThrownBy(() -> millrace.log().append("p", Expected.none(), event))
                    .hasMessageContaining("was changed");
        }
    }

    @Test
    void aRenamedClassGetsItsOldEventsOnceTheViewsVersionIsRaised() throws Exception {
        try (Millrace millrace = builder().view(CHARGES).start()) {
            millrace.log().append("a", Expected.none(), new Billed(1990), new Charged(10));
        }
        assertThatThrownBy(builder().events(RENAMED).view(CHARGES)::start)
                .hasMessageContainingAll("alias Billed of Charged", "raise its version to 2");

        View<Owed> raised = CHARGES.version(2);
        try (Millrace millrace = builder().events(RENAMED).view(raised).start()) {
            var heard = new CompletableFuture<Object>();
            millrace.consume("c", Filter.types(Charged.class), event -> heard.complete(event.data(Charged.class)));

            assertThat(heard.get(2, TimeUnit.MINUTES)).isEqualTo(new Charged(1990));
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> millrace.control("owed").status().version() == 2);
            assertThat(millrace.view(raised).after(HEAD).get("a")).contains(new Owed(2000));
        }
        Events unrelated = RENAMED.alias("Relocated", Moved.class).upcast("Moved", 1, json -> json);
        builder().events(unrelated).view(raised).start().close();
        assertThatThrownBy(builder()
                        .events(RENAMED.upcast("Billed", 1, json -> json))
                        .view(raised)::start)
                .hasMessageContaining("upcaster of Billed from version 1");
    }

    @Test
    void aChangedDocumentTypeUnderAKnownVersionIsAConflict() {
        builder().view(CHARGES).start().close();
        View<Balance> changed = View.of("owed", Balance.class).on(Charged.class, (was, charged) -> was);

        assertThatThrownBy(builder().view(changed)::start)
                .hasMessageContainingAll("document type has changed", "balanceCents was added, owedCents was removed");
    }

    @Test
    void aFoldDoesNotDependOnWhereBatchesEnd() {
        record Tally(long total, @JsonIgnore long unsaved) {}
        Projection projection = BoundView.of(View.of("tallies", Tally.class)
                        .on(Charged.class, (was, charged) -> new Tally(was == null ? 1 : was.total + was.unsaved, 100)))
                .projection();
        try (Millrace millrace = builder().start()) {
            millrace.log().append("a", Expected.none(), new Charged(1), new Charged(2));
            List<Event> events = millrace.log().events("a").toList();
            Document first = projection.fold(Document.unborn("a"), events.subList(0, 1));

            assertThat(projection.fold(Document.unborn("a"), events)).isEqualTo(projection.fold(first, events));
        }
    }

    @Test
    void whatWouldBeLostIsNotStored() {
        record Loose(Object value) {}
        var loose = new Loose(new Charged(1));
        View<Loose> view = View.of("loose", Loose.class).on(Charged.class, (was, charged) -> loose);
        try (Millrace millrace = builder().view(view).start()) {
            DocumentCollection<Loose> things = millrace.collection(CollectionDefinition.of("things", Loose.class));

            assertThatThrownBy(() -> millrace.log().append("a", Expected.none(), new Charged(1), loose))
                    .hasMessageContaining("not be read back equal");
            assertThatThrownBy(() -> things.put("a", loose)).hasMessageContaining("not be read back equal");
            assertThat(things.getFresh("a")).isEmpty();
            millrace.log().append("a", Expected.none(), new Charged(1));
            assertThatThrownBy(() -> millrace.view(view).after(HEAD).get("a"))
                    .hasMessageContaining("not be read back equal");
            millrace.collection("things").put("b", Json.of(Map.of("renamed", 1)));
            assertThatThrownBy(() -> things.get("b")).hasMessageContaining("lacks value and has renamed");
        }
    }

    @Test
    void aSlipInADefinitionIsRefused() {
        assertThatThrownBy(builder().view(CHARGES.field(Field.number("owed")))::start)
                .hasMessageContainingAll("view owed declares the field owed", "name one of owedCents");
        assertThatThrownBy(builder()
                        .collection(CollectionDefinition.of("c", Owed.class).field(Field.number("x")))::start)
                .hasMessageContaining("collection c declares the field x");
        assertThatThrownBy(() -> CHARGES.streams("a-").streams("b-")).hasMessageContaining("given a- and b-");
        assertThatThrownBy(() -> CHARGES.key(Event::id).key(Event::type)).hasMessageContaining("twice");
    }

    private Millrace.Builder builder() {
        return Millrace.builder().data(data);
    }
}
