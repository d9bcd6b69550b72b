package dev.millrace.query;

/** A keyword or text field that {@link Where} has named. Only in {@link #like} and {@link #ilike} are there wildcards. */
public final class TextOperand extends Operand<String> {
    TextOperand(String field) {
        super(field);
    }

    public Where startsWith(String start) {
        return like(escaped(start) + "%");
    }

    public Where endsWith(String end) {
        return like("%" + escaped(end));
    }

    public Where contains(String part) {
        return like("%" + escaped(part) + "%");
    }

    public Where containsIgnoringCase(String part) {
        return ilike("%" + escaped(part) + "%");
    }

    public Where isIgnoringCase(String text) {
        return ilike(escaped(text));
    }

    /** Matches a pattern, in which {@code %} is any string, {@code _} any character, and {@code \} an escape. */
    public Where like(String pattern) {
        return test("LIKE ?", pattern);
    }

    /** Does what {@link #like} does, whatever the case. */
    public Where ilike(String pattern) {
        return test("ILIKE ?", pattern);
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\\\%_]", "\\\\$0");
    }
}
