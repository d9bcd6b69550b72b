package dev.millrace.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Names a tag without giving it away: its kind, a salt and a SHA-256 hash, as in {@code customer:SALT-HASH}. */
public final class TagDigests {
    private static final int SALT_DIGITS = 16;
    private static final int ENDING = SALT_DIGITS + 1 + 64;
    private static final Pattern DIGEST = Pattern.compile("([^:]*:)?[0-9a-f]{16}-[0-9a-f]{64}");

    private TagDigests() {}

    /** Returns what a tag has up to its first colon. */
    public static String kindOf(String tag) {
        return tag.substring(0, tag.indexOf(':') + 1);
    }

    /** All of a log's digests share a salt, so that one pass over a restored log can look for them all. */
    public static String saltFor(String logId) {
        return sha256(logId).substring(0, SALT_DIGITS);
    }

    public static String of(String salt, String tag) {
        return kindOf(tag) + salt + "-" + sha256(salt + tag);
    }

    public static String saltOf(String digest) {
        return digest.substring(digest.length() - ENDING, digest.length() - ENDING + SALT_DIGITS);
    }

    public static boolean isDigest(String text) {
        return DIGEST.matcher(text).matches();
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
