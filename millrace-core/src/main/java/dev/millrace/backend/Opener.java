package dev.millrace.backend;

import dev.millrace.failure.MillraceException;

/**
 * Opens a store for a deployment, creating whatever it lacks.
 *
 * @param <S> the store's contract
 */
@FunctionalInterface
public interface Opener<S> {
    /**
     * Opens the store, which the caller closes.
     *
     * @throws MillraceException with one line that names the setting at fault, and never a password
     */
    S open(Deployment deployment);
}
