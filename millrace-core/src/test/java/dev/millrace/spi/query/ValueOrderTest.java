package dev.millrace.spi.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.plan.Sample;
import dev.millrace.query.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ValueOrderTest {
    private static final int[] CHARACTERS = {0, 'a', 'b', 0xE9, 0xD7FF, 0xE000, 0xFFFD, 0x10000, 0x1F600};

    private final Random random = Sample.seeded();

    @ParameterizedTest
    @EnumSource(names = {"KEYWORD", "NUMBER", "BOOLEAN", "DATE"})
    void sortableTextsAreOrderedAsTheirValuesAre(Field.Type type) {
        for (int i = 0; i < 10_000; i++) {
            Object left = value(type);
            Object right = value(type);
            int byBytes = Arrays.compareUnsigned(
                    ValueOrder.sortable(left).getBytes(UTF_8),
                    ValueOrder.sortable(right).getBytes(UTF_8));
            int byChars = ValueOrder.sortableInUtf16(left).compareTo(ValueOrder.sortableInUtf16(right));
            assertThat(List.of(Integer.signum(byBytes), Integer.signum(byChars)))
                    .as("%s and %s", left, right)
                    .containsOnly(Integer.signum(ValueOrder.compare(left, right)));
        }
    }

    @Test
    void equalNumbersHaveOneShortSortableText() {
        assertThat(Stream.of("500", "500.00", "5e2")
                        .map(BigDecimal::new)
                        .map(ValueOrder::sortable)
                        .distinct())
                .hasSize(1);
        assertThat(ValueOrder.sortable(new BigDecimal("1e2000000000"))).hasSizeLessThan(16);
    }

    @Test
    void theBinaryFormKeepsEveryValueAndCanBeSkipped() {
        for (int i = 0; i < 2_000; i++) {
            List<Object> values =
                    Arrays.stream(Field.Type.values()).map(this::value).collect(Collectors.toList());
            values.add(null);
            long count = random.nextLong() >> random.nextInt(64);
            var in = new ValueReader(
                    new ValueWriter().value(values).value(values).count(count).toBytes());
            assertThat(in.value()).isEqualTo(values);
            in.skipValue();
            assertThat(in.count()).isEqualTo(count);
        }
    }

    @Test
    void theBinaryFormIsThatOfFormatOne() {
        List<Object> values = Arrays.asList("é", BigDecimal.TEN, new BigDecimal("-1.5"), true, Instant.EPOCH, null);
        assertThat(HexFormat.of().formatHex(new ValueWriter().value(values).toBytes()))
                .isEqualTo("0706" + "0ac3a9" + "0314" + "041d02" + "02" + "060000" + "00");
    }

    private Object value(Field.Type type) {
        return switch (type) {
            case KEYWORD, TEXT -> {
                int[] points = random.ints(random.nextInt(4), 0, CHARACTERS.length)
                        .map(i -> CHARACTERS[i])
                        .toArray();
                yield new String(points, 0, points.length);
            }
            case NUMBER -> {
                var digits = new BigInteger(random.nextBoolean() ? 7 : random.nextInt(140), random);
                int scale = random.nextBoolean() ? random.nextInt(3) : random.nextInt() >> random.nextInt(1, 32);
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale);
            }
            case BOOLEAN -> random.nextBoolean();
            case DATE ->
                Instant.ofEpochSecond(random.nextLong() >> random.nextInt(27, 64), random.nextInt(3) * 499_999_999L);
        };
    }
}
