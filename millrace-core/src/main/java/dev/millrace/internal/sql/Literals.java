package dev.millrace.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.json.QueryParameters;
import dev.millrace.internal.term.Casts;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that SQL text spells out or takes as parameters: null, a string, number, boolean or time, or a list. */
final class Literals {
    private static final Set<String> WORDS = Set.of("?", "NULL", "TRUE", "FALSE");

    private final List<@Nullable Object> parameters;
    private int taken;

    /** The value of {@code DATE '…'} or {@code TIMESTAMP '…'}. Compared with a field of another type, it is its text. */
    record TimeLiteral(String text, Instant time) {
        @Override
        public String toString() {
            return text;
        }
    }

    Literals(List<@Nullable Object> parameters) {
        this.parameters = parameters;
    }

    static boolean isLiteral(Token token) {
        return token.type() == Token.TokenType.STRING
                || token.type() == Token.TokenType.NUMBER
                || WORDS.contains(token.keyword());
    }

    /** Returns what a literal stands for. Each {@code ?} takes the next parameter. */
    @Nullable
    Object read(Token token) {
        if (token.type() == Token.TokenType.STRING) {
            return token.text();
        }
        if (token.type() == Token.TokenType.NUMBER) {
            BigDecimal number = Scalars.number(token.text());
            if (number == null) {
                throw QueryErrors.invalid(
                        token.describe() + " is too long; keep to 1,000 digits on each side of the point");
            }
            return number;
        }
        if (token.is("?")) {
            return taken++ < parameters.size() ? parameter(parameters.get(taken - 1)) : null;
        }
        return token.is("NULL") ? null : Boolean.valueOf(token.text());
    }

    /** Reads the string after {@code DATE} or {@code TIMESTAMP}. Without an offset it is in UTC. */
    static TimeLiteral time(Token string) {
        Instant time = Casts.parseTime(string.text())
                .orElseThrow(() -> QueryErrors.invalid(string.describe()
                        + " is not a time; write DATE '2024-01-31' or TIMESTAMP '2024-01-31 09:30:00', which is in UTC"
                        + " unless an offset follows"));
        return new TimeLiteral(string.text(), time);
    }

    void checkAllTaken() {
        if (taken != parameters.size()) {
            throw QueryErrors.invalid("the number of ? marks is " + taken + " and that of parameters is "
                    + parameters.size() + "; give one parameter for each mark");
        }
    }

    /** Converts a literal that is not null to a field's type. */
    static Object convert(Field field, Object literal) {
        boolean isDate = field.type() == Field.Type.DATE;
        if (isDate && literal instanceof TimeLiteral typed) {
            return typed.time();
        }
        Object value = literal instanceof List ? null : Scalars.read(field.type(), literal.toString());
        if (value == null) {
            throw QueryErrors.invalid(Scalars.need(field) + "; compare it with such a value"
                    + (isDate ? ", or with TIMESTAMP '2024-01-31 09:30:00', which is in UTC" : ""));
        }
        return value;
    }

    /** Anything but the commonest classes goes through JSON, so it is spelt as it would be in a document. */
    private @Nullable Object parameter(@Nullable Object given) {
        if (given == null || given instanceof String || given instanceof Boolean || given instanceof BigDecimal) {
            return given;
        }
        if (given instanceof Integer || given instanceof Long) {
            return BigDecimal.valueOf(((Number) given).longValue());
        }
        try {
            return of(JsonCodec.tree(Json.of(given)));
        } catch (MillraceException unusable) {
            throw QueryParameters.unusable(taken);
        }
    }

    private static @Nullable Object of(JsonNode node) {
        if (node.isObject()) {
            throw QueryErrors.invalid("an object is not a value");
        }
        if (node.isArray()) {
            var elements = new ArrayList<@Nullable Object>();
            node.forEach(element -> elements.add(of(element)));
            return elements;
        }
        if (node.isNumber()) {
            return node.decimalValue();
        }
        return node.isBoolean() ? node.booleanValue() : (Object) node.textValue();
    }
}
