package dev.millrace.mongodb;

import dev.millrace.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonObjectId;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.ObjectId;
import org.jspecify.annotations.Nullable;

/**
 * Keys and {@code _id}s. Millrace writes a key as a string, but other programs use ObjectIds, numbers and more. Each
 * {@code _id} reads as one key, and a key leads back to every {@code _id} that reads as it.
 */
final class MongoIds {
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,19}");
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private MongoIds() {}

    static BsonValue idOf(BsonDocument document) {
        return Objects.requireNonNull(document.get("_id"));
    }

    static String keyOf(BsonValue id) {
        if (id.isString()) {
            return id.asString().getValue();
        }
        if (id.isObjectId()) {
            return id.asObjectId().getValue().toHexString();
        }
        if (id.isInt32()
                || id.isInt64()
                || (id.isDouble() && isWhole(id.asDouble().getValue()))) {
            return Long.toString(id.asNumber().longValue());
        }
        return isUuid(id) ? id.asBinary().asUuid().toString() : new BsonDocument("_id", id).toJson();
    }

    static boolean isUuid(BsonValue value) {
        return value.isBinary()
                && value.asBinary().getType() == BsonBinarySubType.UUID_STANDARD.getValue()
                && value.asBinary().getData().length == 2 * Long.BYTES;
    }

    /** Returns the {@code _id}s that read as one of the keys. */
    static List<BsonValue> of(Collection<String> keys) {
        var ids = new ArrayList<BsonValue>();
        for (String key : keys) {
            ids.add(new BsonString(key));
            foreign(key).ifPresent(ids::add);
        }
        return ids;
    }

    /** Returns the {@code _id} other than a string that reads as the key, if there is one. */
    static Optional<BsonValue> foreign(String key) {
        try {
            return Optional.ofNullable(parse(key))
                    .filter(id -> canBeAnId(id) && keyOf(id).equals(key));
        } catch (RuntimeException onlyLooksLikeOne) {
            return Optional.empty();
        }
    }

    private static @Nullable BsonValue parse(String key) {
        if (ObjectId.isValid(key)) {
            return new BsonObjectId(new ObjectId(key));
        }
        if (INTEGER.matcher(key).matches()) {
            return new BsonInt64(Long.parseLong(key));
        }
        if (UUID_TEXT.matcher(key).matches()) {
            return new BsonBinary(UUID.fromString(key));
        }
        return key.startsWith("{\"_id\": ")
                ? BsonDocument.parse(Json.parse(key).toString()).get("_id")
                : null;
    }

    /** What MongoDB refuses as an {@code _id} is also what it would run as an operator in a query. */
    private static boolean canBeAnId(BsonValue value) {
        return switch (value.getBsonType()) {
            case ARRAY, REGULAR_EXPRESSION, UNDEFINED -> false;
            case DOCUMENT -> !ToBson.hasDollarNames(value.asDocument());
            default -> true;
        };
    }

    private static boolean isWhole(double value) {
        return value == Math.rint(value) && Math.abs(value) < 0x1p63;
    }
}
