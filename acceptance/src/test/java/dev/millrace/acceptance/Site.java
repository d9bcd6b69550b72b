package dev.millrace.acceptance;

import dev.millrace.Millrace;
import dev.millrace.backend.Backend;
import java.nio.file.Path;
import java.util.List;

/** A deployment's name and addresses. Closing it deletes its search indexes, of which a server holds only so many. */
public record Site(String name, String log, String documents, String search) implements AutoCloseable {
    public String yaml() {
        return "name: %s\nlog: \"%s\"\ndocuments: \"%s\"\nsearch: \"%s\"\n".formatted(name, log, documents, search);
    }

    public Millrace.Builder builder(Path data) {
        return Millrace.builder()
                .name(name)
                .data(data)
                .log(log)
                .documents(documents)
                .search(search);
    }

    public boolean hasSearchServer() {
        return !search.equals(Backend.EMBEDDED);
    }

    /** Returns a plain client of the search server. */
    public Http searchServer() {
        return new Http(search);
    }

    public String alias(String view) {
        return name + "-main-" + view;
    }

    /** Returns the names of the deployment's indexes on the search server. */
    public List<String> indexes() {
        return searchServer()
                .get("/_cat/indices/*" + name + "*?format=json")
                .ok()
                .findValuesAsText("index");
    }

    @Override
    public void close() {
        if (hasSearchServer()) {
            indexes().forEach(index -> searchServer().send("DELETE", "/" + index, null));
        }
    }
}
