package dev.millrace.server.http;

import java.util.Locale;

/** Who may call a route. Each role includes those before it. */
enum Role {
    ANYONE,
    READ,
    WRITE,
    ADMIN;

    boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
