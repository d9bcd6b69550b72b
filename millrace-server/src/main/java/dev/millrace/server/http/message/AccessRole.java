package dev.millrace.server.http.message;

import java.util.Locale;

/** Who may call a route. Each role includes those before it. */
public enum AccessRole {
    ANYONE,
    READ,
    WRITE,
    ADMIN;

    public boolean includes(AccessRole other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
