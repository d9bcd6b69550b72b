package dev.millrace;

import dev.millrace.backend.Opener;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an instance logs when it has started. Stores are named by their back ends, since an address may hold a password. */
final class StartLine {
    private static final String OWN = Millrace.class.getPackageName() + ".";

    private StartLine() {}

    static String of(Settings settings) {
        boolean canEmbed = settings.cluster.isAlone();
        boolean embeds = canEmbed && (settings.log == null || settings.documents == null || settings.search == null);
        return "Millrace " + Objects.toString(Millrace.class.getPackage().getImplementationVersion(), "(unpackaged)")
                + " has started as " + settings.name + " at site " + settings.site
                + "; log: " + backEnd(settings.log, canEmbed)
                + ", documents: " + backEnd(settings.documents, canEmbed)
                + ", search: " + backEnd(settings.search, canEmbed)
                + ", data directory: "
                + (embeds ? settings.data.toAbsolutePath().normalize() : "none");
    }

    private static String backEnd(@Nullable Opener<?> store, boolean canEmbed) {
        if (store == null) {
            return canEmbed ? "embedded" : "none";
        }
        String where = store.getClass().getPackageName();
        return where.startsWith(OWN) ? where.substring(OWN.length()) : "the application's own";
    }
}
