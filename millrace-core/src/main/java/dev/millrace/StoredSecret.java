package dev.millrace;

import dev.millrace.document.Catalog;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.catalog.Records;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret of a cluster that was given none. The first member makes it, and the others find it in the catalog. */
final class StoredSecret {
    private static final int BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private record Body(String secret) {}

    private StoredSecret() {}

    static String in(Catalog catalog) {
        var bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return new Records<>(catalog, RecordFormat.of(Body.class))
                .findOrAdd("cluster/secret", new Body(HexFormat.of().formatHex(bytes)))
                .secret();
    }
}
