package dev.millrace.internal.backend;

import dev.millrace.backend.Backend;
import dev.millrace.backend.Opener;
import dev.millrace.failure.Code;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the back end that an address names among those on the class path. */
public final class Backends {
    private static final Pattern SCHEME = Pattern.compile("[A-Za-z+]{1,20}(?=:)|" + Backend.EMBEDDED + "$");

    private Backends() {}

    /**
     * Returns an opener for an address.
     *
     * @param setting the setting that gave the address, for the message; the address itself may hold a password
     * @param forms the kinds of address that the setting takes, likewise
     */
    public static <S> Opener<S> at(Class<S> contract, String address, String setting, String forms) {
        if (address.startsWith("jdbc:")) {
            throw Code.INVALID_CONFIGURATION.failure(
                    "the address of `" + setting + "` begins with jdbc:; leave that out");
        }
        Matcher scheme = SCHEME.matcher(address);
        return (scheme.lookingAt()
                        ? find(contract, scheme.group().toLowerCase(Locale.ROOT))
                        : Optional.<Backend<S>>empty())
                .orElseThrow(() -> Code.INVALID_CONFIGURATION.failure(
                        "no back end on the class path serves the address of `" + setting + "`; it takes " + forms))
                .at(address);
    }

    /** Returns the back end for a contract and a scheme, if it is on the class path. */
    @SuppressWarnings("unchecked") // The contract is compared first.
    public static <S> Optional<Backend<S>> find(Class<S> contract, String scheme) {
        for (Backend<?> backend : ServiceLoader.load(Backend.class, Backend.class.getClassLoader())) {
            if (backend.contract() == contract && backend.schemes().contains(scheme)) {
                return Optional.of((Backend<S>) backend);
            }
        }
        return Optional.empty();
    }
}
