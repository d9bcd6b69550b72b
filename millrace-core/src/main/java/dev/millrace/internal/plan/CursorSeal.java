package dev.millrace.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.spi.query.ValueReader;
import dev.millrace.spi.query.ValueWriter;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import java.util.zip.CRC32C;

/** Turns a cursor's bytes into opaque text that is safe in a URL, with a checksum that ties it to its purpose. */
public final class CursorSeal {
    private CursorSeal() {}

    public static String seal(String purpose, byte[] body) {
        var checksum = new CRC32C();
        checksum.update(purpose.getBytes(UTF_8));
        checksum.update(body);
        byte[] sealed = new ValueWriter().count(checksum.getValue()).bytes(body).toBytes();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(sealed);
    }

    /** Returns nothing if the text is damaged, or was sealed for another purpose. */
    public static <T> Optional<T> open(String text, String purpose, Function<ValueReader, T> read) {
        try {
            var sealed = new ValueReader(Base64.getUrlDecoder().decode(text));
            sealed.count();
            byte[] body = sealed.bytes();
            return seal(purpose, body).equals(text) ? Optional.of(read.apply(new ValueReader(body))) : Optional.empty();
        } catch (RuntimeException | StackOverflowError damaged) {
            return Optional.empty();
        }
    }
}
