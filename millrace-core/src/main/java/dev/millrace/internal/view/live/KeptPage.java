package dev.millrace.internal.view.live;

import com.fasterxml.jackson.databind.ObjectWriter;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.internal.view.read.RoutedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The page that a live query read last.
 *
 * @param digest tells it from other pages, so that nothing has to keep the one that a subscriber had before
 * @param bytes the size of its JSON
 */
record KeptPage<P>(RoutedReader.Undecoded<P> content, String digest, long bytes) {
    private static final ObjectWriter WRITER = JsonCodec.builder().build().writer();

    static <P> KeptPage<P> of(RoutedReader.Undecoded<P> content) {
        var counter = new ByteCounter();
        try (var out = new DigestOutputStream(counter, MessageDigest.getInstance("SHA-256"))) {
            WRITER.writeValue(out, content.json());
            return new KeptPage<>(
                    content, HexFormat.of().formatHex(out.getMessageDigest().digest()), counter.bytes);
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static final class ByteCounter extends OutputStream {
        long bytes;

        @Override
        public void write(int value) {
            bytes++;
        }

        @Override
        public void write(byte[] values, int offset, int length) {
            bytes += length;
        }
    }
}
