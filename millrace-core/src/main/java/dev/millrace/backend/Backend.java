package dev.millrace.backend;

import java.util.ServiceLoader;
import java.util.Set;

/** A kind of store that an address can name. Implementations are found by {@link ServiceLoader}. */
public interface Backend<S> {
    /** The address of the stores that run inside the process. */
    String EMBEDDED = "embedded";

    /** Returns the contract that this back end's stores fulfil, such as {@code DocumentStore.class}. */
    Class<S> contract();

    /** Returns the schemes of its addresses: what stands before the first colon, or {@link #EMBEDDED}. */
    Set<String> schemes();

    /** Returns an opener for an address, having contacted nothing and loaded no native library. */
    Opener<S> at(String address);
}
