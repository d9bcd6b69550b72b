package dev.millrace.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TypeShapeTest {
    record Sku(@JsonValue String code) {}

    record Line(Sku sku, int count) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    interface Payment {}

    record Card(String number, Payment fallback) implements Payment {}

    record Order(
            @JsonProperty("who") String customer,
            @JsonIgnore String secret,
            List<Line> lines,
            Map<String, BigDecimal> taxes,
            Optional<Instant> sent,
            DayOfWeek day,
            boolean paid,
            Payment payment,
            Json extra,
            List<Order> parts) {}

    @Test
    void theStoredDescriptionNeverChanges() {
        assertThat(Json.of(shape(Order.class).properties())).isEqualTo(Json.parse("""
                {"day": "string", "extra": "any", "lines": "array", "lines[]": "object", "lines[].count": "integer",
                 "lines[].sku": "string", "paid": "boolean", "parts": "array", "parts[]": "like the whole",
                 "payment": "one of several types", "payment<card>": "object", "payment<card>.fallback": "like payment",
                 "payment<card>.number": "string", "sent": "string", "taxes": "map", "taxes.*": "number", "who": "string"}"""));
    }

    @Test
    void neitherNamesOfClassesNorOrderCount() {
        record One(int count, List<Line> lines) {}
        record Item(long count, String sku) {}
        record Other(Set<Item> lines, Long count) {}

        assertThat(shape(One.class)).isEqualTo(shape(Other.class));
    }

    @Test
    void aChangeIsNamed() {
        record Before(long owedCents, int rate) {}
        record After(long balanceCents, BigDecimal rate) {}

        assertThat(shape(After.class).changesSince(shape(Before.class)))
                .isEqualTo("balanceCents was added, owedCents was removed, rate went from integer to number");
    }

    @Test
    void aTypeThatTakesAnyObjectHasNoShape() {
        assertThat(List.of(Json.class, Map.class, Object.class, JsonNode.class))
                .allMatch(type -> Mapping.DEFAULT.shapeOf(type).isEmpty());
    }

    @Test
    void aPathIsKnownThroughArraysAndOpenBelowMaps() {
        TypeShape order = shape(Order.class);

        assertThat(List.of("who", "lines.sku", "taxes.vat", "extra.a.b", "payment.number", "parts.who"))
                .allMatch(order::mayHave);
        assertThat(List.of("customer", "secret", "lines.code", "who.name")).noneMatch(order::mayHave);
    }

    private static TypeShape shape(Class<?> type) {
        return Mapping.DEFAULT.shapeOf(type).orElseThrow();
    }
}
