package dev.millrace.internal.sql;

import dev.millrace.failure.MillraceException;
import dev.millrace.spi.query.QueryErrors;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * SQL text as the {@link Masker} leaves it, and the way back from its parsed tree to the names and values.
 *
 * @param explain whether {@code EXPLAIN} came first
 */
public record Shape(List<Part> parts, Token end, boolean explain) {
    /** With a part's number, stands for a name. The number alone stands for a value. */
    static final String NAME_MARK = "n";

    private static final int CACHED_SHAPES = 512;
    private static final int CACHED_PARTS = 100;

    /** Parsing takes far longer than an indexed lookup. The trees hold no user's name or value, and never change. */
    private static final Map<String, Expression> TREES = new ConcurrentHashMap<>();

    /** A keyword, symbol or mark, with the token that it came from and the value, if any, that it stands for. */
    record Part(String mask, Token token, @Nullable Object value) {}

    public Expression tree() {
        var lines = new StringBuilder();
        parts.forEach(part -> lines.append(part.mask()).append('\n'));
        String masked = lines.toString();
        Expression tree = TREES.get(masked);
        if (tree == null) {
            tree = parse(masked);
            if (TREES.size() >= CACHED_SHAPES) {
                TREES.clear();
            }
            if (parts.size() <= CACHED_PARTS) {
                TREES.put(masked, tree);
            }
        }
        return tree;
    }

    /** Returns an expression without the parentheses around it. */
    public static Expression bare(Expression expression) {
        return (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1)
                ? bare(list.get(0))
                : expression;
    }

    public String name(String mark) {
        return parts.get(Integer.parseInt(mark, NAME_MARK.length(), mark.length(), 10))
                .token()
                .text();
    }

    public String name(Column column) {
        return name(column.getColumnName());
    }

    /** Returns what a literal or a parameter stands for, and refuses any other expression. */
    @Nullable
    public Object value(Expression expression) {
        if (expression instanceof LongValue mark) {
            return parts.get((int) mark.getValue()).value();
        }
        if (expression instanceof StringValue mark) {
            return parts.get(Integer.parseInt(mark.getValue())).value();
        }
        throw misplaced(expression, "a value or a ? parameter");
    }

    public MillraceException misplaced(ASTNodeAccess found, String wanted) {
        String what = found.getASTNode() == null
                ? "an expression"
                : "what begins with "
                        + tokenAt(found.getASTNode().jjtGetFirstToken()).describe();
        return QueryErrors.invalid(what + " is not supported in its place; put " + wanted + " there");
    }

    /** Runs the parser on this thread. JSqlParser's own entry points would start another, for their time-out. */
    private Expression parse(String masked) {
        CCJSqlParser parser = CCJSqlParserUtil.newParser(masked).withAllowComplexParsing(false);
        try {
            Expression tree = parts.get(0).mask().equals("SELECT") ? parser.Select() : parser.Expression();
            if (parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
                return tree;
            }
        } catch (ParseException | StackOverflowError e) {
            throw tokenAt(parser.getToken(1)).unexpected();
        }
        throw tokenAt(parser.getToken(1)).unexpected();
    }

    /** Each part has a line of its own. */
    private Token tokenAt(net.sf.jsqlparser.parser.Token parsed) {
        return parsed.kind == CCJSqlParserConstants.EOF
                ? end
                : parts.get(parsed.beginLine - 1).token();
    }
}
