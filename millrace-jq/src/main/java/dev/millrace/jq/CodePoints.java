package dev.millrace.jq;

/** Turns Java's offsets in a string into jq's, which count code points. Each answer starts from the last one. */
final class CodePoints {
    private final String text;
    private int offset;
    private int points;

    CodePoints(String text) {
        this.text = text;
    }

    int before(int next) {
        points += next >= offset ? text.codePointCount(offset, next) : -text.codePointCount(next, offset);
        offset = next;
        return points;
    }
}
