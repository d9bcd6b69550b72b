package dev.millrace.internal.sql;

import dev.millrace.spi.query.QueryErrors;

/** The parts of a statement, in the order in which they must come. */
enum Clause {
    SELECT,
    FROM,
    WHERE,
    GROUP,
    ORDER,
    LIMIT,
    /** A condition on its own, which no clause may follow. */
    CONDITION;

    /** Returns the clause that a keyword begins or belongs to, given that it stands in this one. */
    Clause at(Token keyword) {
        Clause clause = switch (keyword.keyword()) {
            case "FROM", "WHERE", "GROUP", "ORDER", "LIMIT" -> valueOf(keyword.keyword());
            default -> null;
        };
        boolean fits = switch (keyword.keyword()) {
            case "ASC", "DESC" -> this == ORDER;
            case "AND", "OR", "NOT", "IN", "IS", "BETWEEN", "LIKE", "ESCAPE" -> this == WHERE || this == CONDITION;
            case "AS" -> takesAliases();
            case "," -> this == SELECT || this == GROUP || this == ORDER;
            default -> clause == null || clause.compareTo(this) > 0;
        };
        if (!fits) {
            boolean comma = keyword.is(",") && (this == FROM || this == LIMIT);
            throw comma
                    ? QueryErrors.unsupported(this == FROM ? "a JOIN by comma" : "an OFFSET by comma")
                    : keyword.unexpected();
        }
        return clause == null ? this : clause;
    }

    boolean takesAliases() {
        return this == SELECT || this == FROM;
    }
}
