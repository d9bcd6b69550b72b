package dev.millrace.internal.concurrent;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something that is opened when first needed. It is safe for any number of threads. */
public final class Lazy<T> {
    private final Supplier<T> open;
    private volatile @Nullable T value;

    public Lazy(Supplier<T> open) {
        this.open = open;
    }

    /** Returns it, opening it if need be. If that fails, the next call tries again. */
    public T get() {
        T opened = value;
        if (opened != null) {
            return opened;
        }
        synchronized (this) {
            opened = value;
            if (opened == null) {
                opened = open.get();
                value = opened;
            }
            return opened;
        }
    }

    public Optional<T> ifOpen() {
        return Optional.ofNullable(value);
    }
}
