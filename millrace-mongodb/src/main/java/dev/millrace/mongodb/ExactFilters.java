package dev.millrace.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.expr;
import static com.mongodb.client.model.Filters.in;

import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.conversions.Bson;

/**
 * Filters that tell {@code ada} from {@code Ada} whatever the collection's collation. Asking for the simple collation
 * would leave the index of {@code _id} unused. So they compare hashes too, which no collation affects.
 */
final class ExactFilters {
    private ExactFilters() {}

    static Bson ids(List<BsonValue> ids) {
        var hashes = new BsonArray(ids.stream().map(id -> hash(literal(id))).toList());
        return and(in("_id", ids), expr(apply("$in", hash(new BsonString("$_id")), hashes)));
    }

    /** Another program's change raises no version, so only the whole document can show that there was none. */
    static Bson unchanged(BsonDocument seen) {
        var held = new BsonString("$$ROOT");
        var given = new BsonString("$$seen");
        BsonDocument same = apply("$and", apply("$eq", held, given), apply("$eq", hash(held), hash(given)));
        BsonDocument let = new BsonDocument("vars", new BsonDocument("seen", literal(seen))).append("in", same);
        return and(eq(MongoIds.idOf(seen)), expr(new BsonDocument("$let", let)));
    }

    static BsonDocument literal(BsonValue value) {
        return new BsonDocument("$literal", value);
    }

    private static BsonDocument hash(BsonValue value) {
        return new BsonDocument("$toHashedIndexKey", value);
    }

    private static BsonDocument apply(String operator, BsonValue left, BsonValue right) {
        return new BsonDocument(operator, new BsonArray(List.of(left, right)));
    }
}
