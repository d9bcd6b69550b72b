package dev.millrace.server.http;

import dev.millrace.source.Keep;
import dev.millrace.spi.source.Changes;
import dev.millrace.spi.source.Feed;
import dev.millrace.spi.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A source in which nothing ever happens, for tests that need no database. */
public record IdleSource(String name) implements Source, Feed {
    @Override
    public Keep keep() {
        return Keep.ALL;
    }

    @Override
    public boolean hasRows() {
        return false;
    }

    @Override
    public String check(Owner owner) {
        return name;
    }

    @Override
    public Feed follow(List<Source> together, Map<String, String> tokens, Owner owner) {
        return this;
    }

    @Override
    public Map<String, Changes> poll(Set<String> paused) {
        return Map.of(name, new Changes(List.of(), List.of(), false, null, true, true, null));
    }

    @Override
    public void mark(String source) {}

    @Override
    public void abort() {}

    @Override
    public void close() {}
}
