package dev.millrace.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import dev.millrace.query.Field;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Scalars;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that SQL text spells out or takes as parameters: null, a text, a number, a boolean, a time or a list of such. */
final class Literals {
    private final List<@Nullable Object> parameters;
    private int taken;

    Literals(List<@Nullable Object> parameters) {
        this.parameters = parameters;
    }

    static boolean isLiteral(Token token) {
        return token.kind() == Token.Kind.TEXT
                || token.kind() == Token.Kind.NUMBER
                || token.is("?")
                || token.is("NULL")
                || token.is("TRUE")
                || token.is("FALSE");
    }

    /** Returns what a literal stands for. Each {@code ?} takes the next parameter. */
    @Nullable
    Object read(Token token) {
        if (token.kind() == Token.Kind.TEXT) {
            return token.text();
        }
        if (token.kind() == Token.Kind.NUMBER) {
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
            throw QueryErrors.invalid("parameter " + taken
                    + " cannot be used; give a text, number, boolean, time or null," + " or for IN a list of them");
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
