package dev.millrace.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Currency;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"ArrayRecordComponent", "JavaUtilDate", "NullOptional"})
class RoundTripTest {
    sealed interface Method {}

    record Cash() implements Method {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    sealed interface Carrier {}

    record Post(int days) implements Carrier {}

    record Sku(@JsonValue String code) {}

    static class Bean {
        private String name = "";
        private List<Bean> children = new ArrayList<>();
        transient Object scratch = new Object();
        private int cached;

        static Bean named(String name) {
            var bean = new Bean();
            bean.name = name;
            bean.cached = 7;
            return bean;
        }

        public String getName() {
            return name;
        }

        public List<Bean> getChildren() {
            return children;
        }

        @JsonIgnore
        public int getCached() {
            return cached;
        }
    }

    static final class Special extends Bean {
        public int extra = 1;
    }

    static final class Hidden {
        private int secret;

        int secret() {
            return secret;
        }
    }

    static final class NoCreator {
        public final int count;

        NoCreator(int count, int unused) {
            this.count = count + unused;
        }
    }

    record Plain(
            char letter,
            float ratio,
            double notANumber,
            BigDecimal amount,
            BigInteger big,
            UUID id,
            DayOfWeek day,
            Instant at,
            Duration took,
            LocalTime time,
            LocalDateTime local,
            OffsetDateTime offset,
            Map<LocalDate, Set<Long>> byDay,
            Optional<List<Plain>> more,
            Json raw) {}

    @Test
    void aPlainRecordNeedsNoCheckAndComesBackEqual() {
        var time = OffsetDateTime.parse("2024-03-30T12:00:00.000000001+05:45");
        var plain = new Plain(
                'é',
                0.1f,
                Double.NaN,
                new BigDecimal("19.900"),
                BigInteger.TEN.pow(40),
                UUID.randomUUID(),
                DayOfWeek.MONDAY,
                time.toInstant(),
                Duration.ofNanos(-1),
                time.toLocalTime(),
                time.toLocalDateTime(),
                time,
                Map.of(time.toLocalDate(), Set.of(1L, 2L)),
                Optional.of(List.of()),
                Json.parse("[1.50]"));

        assertThat(Mapping.DEFAULT.read(write(plain), Plain.class)).isEqualTo(plain);
    }

    @Test
    void aRecordWhoseAccessorOrConstructorChangesItsValueIsRefused() {
        record Shadowed(long cents) {
            @SuppressWarnings({"UnusedMethod", "EffectivelyPrivate"}) // Jackson takes it for the component's accessor.
            public long getCents() {
                return cents / 100;
            }
        }
        record Scaled(long cents) {
            Scaled {
                cents *= 100;
            }
        }

        assertThatThrownBy(() -> write(new Shadowed(1_990))).hasMessageContaining(".cents comes back changed");
        assertThatThrownBy(() -> write(new Scaled(5))).hasMessageContaining(".cents comes back changed");
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Instant.class,
                LocalDate.class,
                Duration.class,
                ZonedDateTime.class,
                TimeUnit.class,
                Boolean.class
            })
    void aNumberIsNotReadAsATimeAConstantOrABoolean(Class<?> type) {
        assertThatThrownBy(() -> Mapping.DEFAULT.read(Json.of(1), type)).hasMessageContaining("does not fit");
    }

    @Test
    void aTimeThatIsMeantToBeANumberIsReadAsOne() {
        record Stamped(
                @JsonFormat(shape = JsonFormat.Shape.NUMBER) Instant at, Year year) {}
        var stamped = new Stamped(Instant.ofEpochSecond(1_700_000_000), Year.of(2024));

        assertThat(Mapping.DEFAULT.read(write(stamped), Stamped.class)).isEqualTo(stamped);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Paris", "America/Port-au-Prince", "UTC", "Z", "+02:00", "Etc/GMT+5", "GMT+05:30"})
    void aTimeKeepsItsZoneAndIsStillADate(String zone) {
        record Due(ZonedDateTime at) {}
        // In Paris this is the second 02:30 of its day.
        var due = new Due(Instant.parse("2024-10-27T01:30:00Z").atZone(ZoneId.of(zone)));

        assertThat(Mapping.DEFAULT.read(write(due), Due.class)).isEqualTo(due);
        assertThat(Times.parse(JsonCodec.tree(write(due)).get("at").asText())).contains(due.at.toInstant());
    }

    static Stream<Object> ordinary() {
        record Arrays(byte[] bytes, int[][] grid, Bean[] beans) {}
        record Beans(Set<Bean> ordered, HashSet<Bean> hashed) {}
        record Loose(Map<String, Object> values, JsonNode tree, Json none, Optional<Bean> absent) {}
        record Ignoring(
                String name,
                @JsonIgnore int cached,
                @JsonIgnore String secret) {}
        record Jdk(Date date, URI uri, Locale locale, Currency currency, ZoneId zone, AtomicBoolean flag) {}
        record Wrapped(Sku sku, Carrier carrier, Map<Sku, BigDecimal> prices) {}
        Set<Bean> beans =
                IntStream.range(0, 20).mapToObj(n -> Bean.named("b" + n)).collect(Collectors.toSet());
        return Stream.of(
                Bean.named("a"),
                new Arrays(new byte[] {1, -1}, new int[][] {{1}, {}}, new Bean[] {Bean.named("a"), null}),
                new Beans(beans, new HashSet<>(beans)),
                new Loose(
                        Map.of("long", 5L, "double", 0.1, "scale", new BigDecimal("1E+3"), "list", List.of("a", true)),
                        JsonCodec.builder().build().createObjectNode().put("n", 5L),
                        Json.NULL,
                        null),
                new Ignoring("a", 1, "s"),
                new Jdk(
                        new Date(1_700_000_000_123L),
                        URI.create("urn:a"),
                        Locale.CANADA_FRENCH,
                        Currency.getInstance("EUR"),
                        ZoneId.of("Asia/Tokyo"),
                        new AtomicBoolean(true)),
                new Wrapped(new Sku("a"), new Post(2), Map.of(new Sku("a"), BigDecimal.ONE)));
    }

    @ParameterizedTest
    @MethodSource("ordinary")
    void ordinaryValuesAreTaken(Object value) {
        assertThat(write(value)).isEqualTo(Json.of(value));
    }

    static Stream<Arguments> lossy() {
        record Sealed(List<Method> methods) {}
        record Parent(Bean bean) {}
        record Loose(Map<String, Object> values) {}
        record Box<T>(T content) {}
        record Cut(@JsonFormat(pattern = "yyyy-MM-dd HH:mm") LocalDateTime at) {}
        record OneWay(
                @JsonProperty(access = JsonProperty.Access.READ_ONLY)
                String id) {}
        var hidden = new Hidden();
        hidden.secret = hidden.secret() + 1;
        return Stream.of(
                Arguments.of(new Sealed(List.of(new Cash())), ".methods[0]: nothing says which Method it is"),
                Arguments.of(new Parent(new Special()), ".bean is a Special and comes back as a Bean"),
                Arguments.of(
                        new Loose(Map.of("at", Instant.EPOCH)), ".values.* is a Instant and comes back as a String"),
                Arguments.of(new Box<>(new Cash()), ".content is a Cash"),
                Arguments.of(new Cut(LocalDateTime.of(2024, 1, 1, 0, 0, 30)), ".at comes back changed"),
                Arguments.of(new OneWay("a"), ".id comes back changed"),
                Arguments.of(hidden, ".secret comes back changed"),
                Arguments.of(new NoCreator(1, 0), "Jackson cannot make a NoCreator"));
    }

    @ParameterizedTest
    @MethodSource("lossy")
    void whatWouldNotComeBackEqualIsRefused(Object value, String fault) {
        assertThatThrownBy(() -> write(value))
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll("was not stored", fault);
    }

    @Test
    void aSubclassOfTheDeclaredTypeIsRefused() {
        assertThatThrownBy(() -> Mapping.DEFAULT.write(new Special(), Bean.class))
                .hasMessageContaining("is a Special and comes back as a Bean");
    }

    @Test
    void aSetKeepsItsOrder() {
        record Tagged(Set<String> tags) {}
        Json stored = Json.parse("{\"tags\":[\"z\",\"a\",\"m\"]}");

        assertThat(write(Mapping.DEFAULT.read(stored, Tagged.class))).isEqualTo(stored);
    }

    private static Json write(Object value) {
        return Mapping.DEFAULT.write(value, value.getClass()).json();
    }
}
