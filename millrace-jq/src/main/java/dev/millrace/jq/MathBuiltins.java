package dev.millrace.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/** The builtins on numbers. What cannot be exact uses {@link StrictMath}, which is the same on every processor. */
final class MathBuiltins {
    private static final Map<String, RoundingMode> ROUNDINGS = Map.of(
            "floor",
            RoundingMode.FLOOR,
            "ceil",
            RoundingMode.CEILING,
            "round",
            RoundingMode.HALF_UP,
            "trunc",
            RoundingMode.DOWN);
    private static final Map<String, DoubleUnaryOperator> APPROXIMATE = Map.of(
            "log",
            StrictMath::log,
            "log10",
            StrictMath::log10,
            "exp",
            StrictMath::exp,
            "cbrt",
            StrictMath::cbrt,
            "sin",
            StrictMath::sin,
            "cos",
            StrictMath::cos,
            "tan",
            StrictMath::tan,
            "asin",
            StrictMath::asin,
            "acos",
            StrictMath::acos,
            "atan",
            StrictMath::atan);

    private MathBuiltins() {}

    static void addTo(NativeBuiltins natives) {
        ROUNDINGS.forEach((name, mode) ->
                natives.add(name, in -> Numbers.of(Numbers.decimal(in).setScale(0, mode))));
        APPROXIMATE.forEach((name, function) -> natives.add(name, in -> approximate(function.applyAsDouble(real(in)))));
        natives.add("log2", in -> log2(real(in)));
        natives.add("abs", MathBuiltins::abs);
        natives.add("sqrt", in -> sqrt(Numbers.decimal(in)));
        natives.add("tonumber", MathBuiltins::toNumber);
        natives.addWithArguments(
                "pow", (in, base, exponent) -> power(Numbers.decimal(base), Numbers.decimal(exponent)));
        natives.addWithArguments("atan2", (in, y, x) -> approximate(StrictMath.atan2(real(y), real(x))));
    }

    static JsonNode abs(JsonNode number) throws JqError {
        return Numbers.of(Numbers.decimal(number).abs());
    }

    private static double real(JsonNode number) throws JqError {
        return Numbers.decimal(number).doubleValue();
    }

    private static JsonNode toNumber(JsonNode in) throws JqError {
        if (in.isNumber()) {
            return in;
        }
        if (!in.isTextual() || !Numbers.looksLikeOne(in.textValue())) {
            throw new JqError("tonumber was given " + JqValues.describe(in) + " that is not a number");
        }
        JsonNode number = Numbers.parse(in.textValue().strip());
        Budget.spend(Numbers.length(number));
        if (Numbers.isOversized(number)) {
            throw new JqError(Numbers.tooLong().getMessage());
        }
        return number;
    }

    private static JsonNode sqrt(BigDecimal value) throws JqError {
        Budget.spend(200L + value.precision());
        if (value.signum() < 0) {
            throw notReal();
        }
        return Numbers.of(value.round(MathContext.DECIMAL128).sqrt(MathContext.DECIMAL128));
    }

    private static JsonNode log2(double value) throws JqError {
        int exponent = Math.getExponent(value);
        return approximate(exponent + StrictMath.log(Math.scalb(value, -exponent)) / StrictMath.log(2));
    }

    private static JsonNode power(BigDecimal base, BigDecimal exponent) throws JqError {
        if (exponent.stripTrailingZeros().scale() > 0 || base.signum() == 0) {
            return approximate(StrictMath.pow(base.doubleValue(), exponent.doubleValue()));
        }
        BigDecimal bare = base.stripTrailingZeros();
        // A power of 2 needs the largest exponent to reach the limit: under four for each digit.
        double work = Math.abs(exponent.doubleValue()) * bare.precision();
        if (work > 4 * Numbers.MOST_DIGITS) {
            throw Numbers.tooLong();
        }
        BigDecimal whole = bare.pow(Math.abs(exponent.intValue()));
        return Numbers.of(exponent.signum() < 0 ? BigDecimal.ONE.divide(whole, MathContext.DECIMAL128) : whole);
    }

    /** Rounds the double itself, since the digits that Java prints for it differ between releases. */
    private static JsonNode approximate(double value) throws JqError {
        if (!Double.isFinite(value)) {
            throw notReal();
        }
        Budget.spend(20);
        return Numbers.of(new BigDecimal(value, MathContext.DECIMAL64));
    }

    private static JqError notReal() {
        return new JqError("the result is not a finite number");
    }
}
