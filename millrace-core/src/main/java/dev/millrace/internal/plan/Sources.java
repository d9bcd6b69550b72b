package dev.millrace.internal.plan;

import dev.millrace.failure.MillraceException;
import dev.millrace.internal.limit.Spelling;
import dev.millrace.internal.sql.Expression.Identifier;
import dev.millrace.internal.sql.NameScope;
import dev.millrace.internal.sql.SelectSyntax;
import dev.millrace.internal.term.Term;
import dev.millrace.query.Field;
import dev.millrace.spi.query.QueryErrors;
import dev.millrace.spi.query.Schema;
import dev.millrace.view.SearchOptions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views and collections of a statement, as the scope of its names. One alone gives its rows as they are. The row of a join is
 * a document with a property for each source, named by its qualifier, and one for each key.
 */
final class Sources implements NameScope {
    private static final Pattern QUALIFIER = Pattern.compile("[\\p{L}\\p{N}_$-]{1,48}");

    private static final Set<String> CLOCKS = Set.of("CURRENT_TIME", "LOCALTIME", "LOCALTIMESTAMP");

    private final List<SelectSyntax.Source> written;
    private final List<Schema> schemas;
    private final SearchOptions search;
    private final Instant now;
    private final Schema schema;
    private final Map<Field, Origin> origins = new HashMap<>();

    /** How many of the sources may be named. */
    private final int visible;

    /** Which source a field of the statement's rows comes from, and what it is there. */
    record Origin(int source, Field field) {}

    /** @param search that of the first source */
    Sources(List<SelectSyntax.Source> written, List<Schema> schemas, SearchOptions search, Instant now) {
        this(written, schemas, search, now, written.size());
    }

    private Sources(
            List<SelectSyntax.Source> written, List<Schema> schemas, SearchOptions search, Instant now, int visible) {
        this.written = written;
        this.schemas = schemas;
        this.search = search;
        this.now = now;
        this.visible = visible;
        var fields = new ArrayList<Field>();
        for (int source = 0; source < written.size(); source++) {
            checkQualifier(source);
            for (Field own : fieldsOf(source)) {
                fields.add(inRows(source, own));
                origins.put(inRows(source, own), new Origin(source, own));
            }
        }
        this.schema = isJoin() ? new Schema(fields) : schemas.get(0);
    }

    /** Returns the name of the property that holds a source's key in the row of a join. */
    static String keyProperty(String qualifier) {
        return "#" + qualifier;
    }

    boolean isJoin() {
        return written.size() > 1;
    }

    /** Returns the schema of the statement's rows. */
    Schema schema() {
        return schema;
    }

    Schema schemaOf(int source) {
        return schemas.get(source);
    }

    Origin originOf(Field field) {
        return origins.getOrDefault(field, new Origin(0, field));
    }

    Term keyOf(int source) {
        return new Term.Column(inRows(source, Schema.KEY));
    }

    /** Returns the key of the source that a field or property belongs to. */
    Term keyOf(Term part) {
        return keyOf(
                part instanceof Term.Column column
                        ? originOf(column.field()).source
                        : isJoin() ? qualifierOf(((Term.Property) part).path()) : 0);
    }

    /** Returns the scope of a join's {@code ON}, which cannot name later sources. */
    Sources upTo(int source) {
        return new Sources(written, schemas, search, now, source + 1);
    }

    /** Returns a scope with the same names for a condition on the first source's own rows. */
    NameScope ofFirst() {
        return new NameScope() {
            @Override
            public Optional<Term> find(String name) {
                return Sources.this
                        .find(name)
                        .map(column -> new Term.Column(originOf(column.fields().get(0)).field));
            }

            @Override
            public MillraceException unknown(String name) {
                return Sources.this.unknown(name);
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

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public Optional<SearchOptions> search() {
        return isJoin() ? Optional.empty() : Optional.of(search);
    }

    @Override
    public Optional<Term> find(String name) {
        int source = qualifierOf(name);
        if (source >= 0) {
            return find(source, unqualified(name, source));
        }
        List<Term> found = IntStream.range(0, visible)
                .boxed()
                .flatMap(each -> find(each, name).stream())
                .toList();
        if (found.size() > 1) {
            throw needsQualifier(name, "is a field of several sources");
        }
        return found.stream().findFirst();
    }

    @Override
    public MillraceException unknown(String name) {
        int source = qualifierOf(name);
        if (source < 0 && isJoin()) {
            return needsQualifier(name, "is not among the declared fields");
        }
        return schemas.get(Math.max(source, 0)).undeclared(unqualified(name, source));
    }

    /** Returns the property for a name that is no field. One that looks like a slip would give only nulls, so it needs quotes. */
    Term property(Identifier id) {
        String name = id.name();
        int source = qualifierOf(name);
        if (source < 0 && isJoin()) {
            throw unknown(name);
        }
        String path = unqualified(name, source);
        if (!id.isQuoted()) {
            refuseSlip(id, path, Math.max(source, 0));
        }
        return new Term.Property(isJoin() ? name : path);
    }

    private void refuseSlip(Identifier id, String path, int source) {
        if (CLOCKS.contains(path.toUpperCase(Locale.ROOT))) {
            throw QueryErrors.invalid(id.token().describe()
                    + " is not supported; use now(), or if it is a property, put it in double quotes");
        }
        for (Field field : fieldsOf(source)) {
            if (Spelling.isSlip(path, field.name())
                    || path.equals(written.get(source).name() + "." + field.name())) {
                throw QueryErrors.invalid(id.token().describe() + " is not among the declared fields; write "
                        + QueryErrors.quote(field.name()) + ", or if it is another property, put it in double quotes");
            }
        }
    }

    /** Returns the key and every declared field of one source, or of all. */
    List<Term> star(@Nullable String qualifier) {
        List<Term> terms = IntStream.range(0, visible)
                .filter(source -> qualifier == null
                        || qualifier.equals(written.get(source).qualifier()))
                .boxed()
                .<Term>flatMap(source -> fieldsOf(source).stream().map(field -> new Term.Column(inRows(source, field))))
                .toList();
        if (terms.isEmpty()) {
            throw QueryErrors.invalid(
                    QueryErrors.quote(qualifier + ".*") + " names nothing after FROM or JOIN; use " + qualifiers());
        }
        return terms;
    }

    /** Returns the name of a field or property without its qualifier. */
    String label(Term part) {
        if (part instanceof Term.Column column) {
            return originOf(column.field()).field.name();
        }
        String path = ((Term.Property) part).path();
        return isJoin() ? unqualified(path, qualifierOf(path)) : path;
    }

    private Optional<Term> find(int source, String name) {
        return schemas.get(source).find(name).map(field -> new Term.Column(inRows(source, field)));
    }

    /** Returns -1 if the name has no qualifier. Without a join, a field's own name comes first. */
    private int qualifierOf(String name) {
        return !isJoin() && schemas.get(0).find(name).isPresent()
                ? -1
                : IntStream.range(0, visible)
                        .filter(source -> name.startsWith(written.get(source).qualifier() + "."))
                        .findFirst()
                        .orElse(-1);
    }

    private String unqualified(String name, int source) {
        return source < 0
                ? name
                : name.substring(written.get(source).qualifier().length() + 1);
    }

    private List<Field> fieldsOf(int source) {
        return Stream.concat(Stream.of(Schema.KEY), schemas.get(source).fields().stream())
                .toList();
    }

    private Field inRows(int source, Field own) {
        String qualifier = written.get(source).qualifier();
        return isJoin()
                ? new Field(
                        own.equals(Schema.KEY) ? keyProperty(qualifier) : qualifier + "." + own.name(),
                        own.type(),
                        false)
                : own;
    }

    private void checkQualifier(int source) {
        String qualifier = written.get(source).qualifier();
        if (isJoin() && !QUALIFIER.matcher(qualifier).matches()) {
            throw QueryErrors.invalid(QueryErrors.quote(qualifier)
                    + " cannot name a source of a join; give an alias of up to 48 letters, digits, _ and -");
        }
        if (written.subList(0, source).stream()
                .anyMatch(other -> other.qualifier().equals(qualifier))) {
            throw QueryErrors.invalid(
                    QueryErrors.quote(qualifier) + " names two sources; give one of them another alias");
        }
    }

    private MillraceException needsQualifier(String name, String fault) {
        return QueryErrors.invalid(QueryErrors.quote(name) + " " + fault + "; put " + qualifiers() + " before it");
    }

    private String qualifiers() {
        return written.stream()
                .limit(visible)
                .map(source -> QueryErrors.quote(source.qualifier() + "."))
                .collect(Collectors.joining(" or "));
    }
}
