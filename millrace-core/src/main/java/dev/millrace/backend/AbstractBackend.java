package dev.millrace.backend;

import java.util.Set;

/** A back end with a fixed contract and fixed schemes, which leaves only {@link #at} to implement. */
public abstract class AbstractBackend<S> implements Backend<S> {
    private final Class<S> contract;
    private final Set<String> schemes;

    protected AbstractBackend(Class<S> contract, String... schemes) {
        this.contract = contract;
        this.schemes = Set.of(schemes);
    }

    @Override
    public final Class<S> contract() {
        return contract;
    }

    @Override
    public final Set<String> schemes() {
        return schemes;
    }
}
