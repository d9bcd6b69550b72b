package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.term.Term;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import java.time.Instant;
import java.util.Optional;

/** What the names in an expression stand for. */
public interface NameScope {
    Optional<Term> find(String name);

    /** Returns the error for a name that {@link #find} does not know. */
    MillraceException unknown(String name);

    /** Returns the value of {@code now()}, which is the same on every member. */
    Instant now();

    /** Returns the settings by which {@code match} reads words; nothing where it may not stand. */
    default Optional<SearchOptions> search() {
        return Optional.empty();
    }

    /** Returns the scope within an aggregate. */
    default NameScope withoutAliases() {
        return this;
    }

    /** Returns the scope of a condition on one view or collection. */
    static NameScope of(Schema schema, SearchOptions search, Instant now) {
        return new NameScope() {
            @Override
            public Optional<Term> find(String name) {
                return schema.find(name).map(Term.Column::new);
            }

            @Override
            public MillraceException unknown(String name) {
                return schema.undeclared(name);
            }

            @Override
            public Optional<SearchOptions> search() {
                return Optional.of(search);
            }

            @Override
            public Instant now() {
                return now;
            }
        };
    }
}
