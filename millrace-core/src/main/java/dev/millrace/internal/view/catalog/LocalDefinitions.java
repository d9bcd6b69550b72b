package dev.millrace.internal.view.catalog;

import dev.millrace.cluster.Group;
import dev.millrace.cluster.Groups;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.view.fold.BoundView;
import dev.millrace.internal.view.fold.Projection;
import dev.millrace.internal.view.fold.ViewOutline;
import dev.millrace.view.ViewSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The definitions that this member can fold: those that the application gave, and those that it can compile from the
 * catalog. The members that hold a definition form its group, and share its work.
 */
public final class LocalDefinitions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalDefinitions.class);

    private final Groups groups;
    private final ViewSource.@Nullable Compiler compiler;
    private final Map<String, LocalDefinition> held = new HashMap<>();
    private final Map<String, BoundView<?>> newest = new HashMap<>();
    private final Set<ViewOutline> uncompilable = new HashSet<>();

    /** A definition, and this member's place among those that hold it. */
    public record LocalDefinition(ViewOutline outline, Projection projection, Group group) {}

    public LocalDefinitions(Groups groups, ViewSource.@Nullable Compiler compiler) {
        this.groups = groups;
        this.compiler = compiler;
    }

    public synchronized void add(BoundView<?> view) {
        String name = groupOf(view.outline());
        if (view.outline().source() == null) {
            newest.merge(
                    ViewCatalog.keyOf(view.definition().name()),
                    view,
                    (one, other) -> one.outline().version() > other.outline().version() ? one : other);
        }
        LocalDefinition old = held.get(name);
        held.put(
                name,
                new LocalDefinition(view.outline(), view.projection(), old == null ? groups.join(name) : old.group));
    }

    /** Returns the highest version of a view that this member's application has given it. */
    public synchronized Optional<BoundView<?>> newest(String view) {
        return Optional.ofNullable(newest.get(view));
    }

    public synchronized Optional<LocalDefinition> find(ViewOutline outline) {
        if (lookUp(outline).isEmpty()) {
            compile(outline);
        }
        return lookUp(outline);
    }

    /** Returns whether any member, this one included, can fold a definition. */
    public boolean isHeldSomewhere(ViewOutline outline) {
        return find(outline).isPresent()
                || !groups.assignment(groupOf(outline)).owners().isEmpty();
    }

    /**
     * Returns whether readers of a definition need a generation of their own version: the live one has documents of another
     * type, or stands still because no member of this cluster can fold it.
     */
    public boolean needsOwnGeneration(ViewOutline reader, Generation live) {
        return !live.isReadableAs(reader)
                || (live.outline().version() != reader.version() && !isHeldSomewhere(live.outline()));
    }

    @Override
    public synchronized void close() {
        held.values().forEach(each -> each.group.close());
        held.clear();
    }

    private Optional<LocalDefinition> lookUp(ViewOutline outline) {
        return Optional.ofNullable(held.get(groupOf(outline)))
                .filter(found -> found.outline.equals(outline) || found.outline.definesSameAs(outline));
    }

    private void compile(ViewOutline outline) {
        ViewSource source = outline.source();
        if (compiler == null || source == null || uncompilable.contains(outline)) {
            return;
        }
        try {
            add(BoundView.of(compiler.compile(outline.name(), source.definition())));
        } catch (MillraceException e) {
            if (e.code() != Code.INVALID_CONFIGURATION && e.code() != Code.INVALID_INPUT) {
                throw e;
            }
            uncompilable.add(outline);
            LOG.warn(
                    "This member cannot fold version {} of view {}: {}",
                    outline.version(),
                    outline.name(),
                    e.getMessage());
        }
    }

    private static String groupOf(ViewOutline outline) {
        return "millrace.view." + ViewCatalog.keyOf(outline.name()) + ".v" + outline.version();
    }
}
