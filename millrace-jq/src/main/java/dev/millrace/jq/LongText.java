package dev.millrace.jq;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A string that costs by its length only when it is read. Adding to it copies nothing until then, so a string grows in
 * linear time. Every sealed string over a certain length is one, so its cost does not depend on how it was made.
 */
final class LongText extends ValueNode {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_PLAIN = 64;

    final int length;

    /** No less than the length of its JSON, without the quotes. */
    final long bytes;

    /** A string, or a {@link Joined} until the first read. Only the fold that made it sees the latter. */
    private transient Object content;

    /** Each side is a string or another of these. */
    private record Joined(Object left, Object right) {}

    private LongText(Object content, int length, long bytes) {
        this.content = content;
        this.length = length;
        this.bytes = bytes;
    }

    /** Returns a sealed string. */
    static JsonNode of(String text) {
        return isLong(text) ? wrap(text) : TextNode.valueOf(text);
    }

    static boolean isLong(String text) {
        return text.length() > LONGEST_PLAIN;
    }

    /** Returns a string's length without reading it. */
    static int length(JsonNode text) {
        return text instanceof LongText known ? known.length : text.textValue().length();
    }

    /** Joins two strings that are long together. */
    static JsonNode join(JsonNode first, JsonNode second) {
        LongText left = first instanceof LongText known ? known : wrap(first.textValue());
        LongText right = second instanceof LongText known ? known : wrap(second.textValue());
        JqValues.checkWeight((long) left.length + right.length);
        Budget.spend(4);
        return left.length == 0 || right.length == 0
                ? (left.length == 0 ? right : left)
                : new LongText(
                        new Joined(left.content, right.content), left.length + right.length, left.bytes + right.bytes);
    }

    /** Compares two strings, of which the caller has paid for the shorter. */
    static int compare(JsonNode left, JsonNode right) {
        Budget.spend(Math.abs(length(left) - length(right)) / 64);
        return (left instanceof LongText text ? text.read() : left.textValue())
                .compareTo(right instanceof LongText text ? text.read() : right.textValue());
    }

    /** Returns no less than the length of a string's JSON, without the quotes. */
    static long bytes(String text) {
        long bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t') {
                bytes++;
            } else if (c < ' ' || c > 0x7F) {
                bytes += c < ' ' || Character.isSurrogate(c) ? 5 : c < 0x800 ? 1 : 2;
            }
        }
        return bytes;
    }

    static boolean hasHalfPair(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isSurrogate(c) && (++i == text.length() || !Character.isSurrogatePair(c, text.charAt(i)))) {
                return true;
            }
        }
        return false;
    }

    private static LongText wrap(String text) {
        return new LongText(text, text.length(), bytes(text));
    }

    @Override
    public String textValue() {
        Budget.spendIfRunning(length / 32);
        return read();
    }

    private String read() {
        if (content instanceof Joined) {
            var text = new StringBuilder(length);
            Deque<Object> rest = new ArrayDeque<>();
            for (Object next = content; next != null; next = rest.poll()) {
                if (next instanceof Joined joined) {
                    rest.push(joined.right);
                    rest.push(joined.left);
                } else {
                    text.append((String) next);
                }
            }
            content = text.toString();
        }
        return (String) content;
    }

    @Override
    public String asText() {
        return textValue();
    }

    @Override
    public JsonNodeType getNodeType() {
        return JsonNodeType.STRING;
    }

    @Override
    public JsonToken asToken() {
        return JsonToken.VALUE_STRING;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
        out.writeString(textValue());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LongText text && textValue().equals(text.textValue());
    }

    @Override
    public int hashCode() {
        return textValue().hashCode();
    }
}
