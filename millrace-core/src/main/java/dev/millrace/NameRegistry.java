package dev.millrace;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.document.DocumentStore;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.catalog.Records;
import dev.millrace.internal.limit.Limits;
import dev.millrace.internal.view.catalog.StoredViews;
import dev.millrace.task.Registration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The names of a site's views, collections and consumers, in any letter case. Views and collections share one name space,
 * since SQL names both. A view has its name until it is dropped, a collection while a member has it open or it has
 * entries, and a consumer while it runs on this member.
 */
final class NameRegistry {
    private final DocumentStore documents;
    private final Groups groups;
    private final Set<String> consumers = ConcurrentHashMap.newKeySet();

    /** Says that a collection of this name may have entries. Looking into one that never existed would create it. */
    private record Used(String name) {}

    NameRegistry(DocumentStore documents, Groups groups) {
        this.documents = documents;
        this.groups = groups;
    }

    static MillraceException clash(String name, String cure) {
        return Code.INVALID_CONFIGURATION.failure(
                name + " names both a view and a collection, which SQL could not tell apart; " + cure);
    }

    /** Takes a name for a collection and opens that, unless a view has the name. */
    void openCollection(String name, Runnable open) {
        // Joined before the views are read, so that a view that another member applies meanwhile finds the name taken.
        Group holders = groups.join(keyOf(name));
        try {
            if (StoredViews.has(documents.catalog(), name)) {
                throw clash(name, "rename the collection, or start without it and drop the view");
            }
            open.run();
        } catch (RuntimeException e) {
            holders.close();
            throw e;
        }
        used().findOrAdd(keyOf(name), new Used(name));
    }

    Registration takeForConsumer(String name) {
        String key = name.toLowerCase(Locale.ROOT);
        if (!consumers.add(key)) {
            throw Code.INVALID_CONFIGURATION.failure("consumer " + name
                    + " is running here already, and a second would handle every event again; start it"
                    + " once, or give this one another name");
        }
        return () -> consumers.remove(key);
    }

    void checkFreeForView(String name) {
        if (StoredViews.has(documents.catalog(), name)) {
            return;
        }
        if (!groups.assignment(keyOf(name)).owners().isEmpty()) {
            throw clash(name, "rename one");
        }
        if (used().find(keyOf(name)).filter(this::hasEntries).isPresent()) {
            throw clash(name, "rename the view, or declare the collection instead and delete its entries first");
        }
    }

    private boolean hasEntries(Used collection) {
        return !documents
                .collection(collection.name())
                .scan(null, 1, Limits.PAGE_BYTES)
                .entries()
                .isEmpty();
    }

    private Records<Used> used() {
        return new Records<>(documents.catalog(), RecordFormat.of(Used.class));
    }

    private static String keyOf(String name) {
        return "collection-name/" + name.toLowerCase(Locale.ROOT);
    }
}
