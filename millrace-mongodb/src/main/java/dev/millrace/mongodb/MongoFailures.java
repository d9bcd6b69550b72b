package dev.millrace.mongodb;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoWriteException;
import com.mongodb.WriteError;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import org.jspecify.annotations.Nullable;

/** What the driver's exceptions mean. The server's own messages quote documents, so they are never passed on. */
final class MongoFailures {
    private static final int UNAUTHORIZED = 13;
    private static final int IMMUTABLE_FIELD = 66;
    private static final int INDEX_OPTIONS_CONFLICT = 85;
    private static final int INDEX_SPECS_CONFLICT = 86;
    private static final int FAILED_VALIDATION = 121;
    private static final int OBJECT_TOO_LARGE = 10334;
    private static final int DUPLICATE_KEY = 11000;
    private static final int OUT_OF_DISK_SPACE = 14031;
    private static final int NO_REPLICA_SET = 40573;

    private MongoFailures() {}

    /** Returns whether a write failed because its {@code _id} is taken, rather than on someone's unique index. */
    static boolean isIdTaken(WriteError error) {
        return error.getCode() == DUPLICATE_KEY && error.getMessage().contains(" index: _id_ ");
    }

    static boolean isIndexedOtherwise(MongoCommandException e) {
        return e.getCode() == INDEX_OPTIONS_CONFLICT || e.getCode() == INDEX_SPECS_CONFLICT;
    }

    /** Inserts, and says whether the {@code _id} was free. */
    static boolean inserts(Runnable insert) {
        try {
            insert.run();
            return true;
        } catch (MongoWriteException e) {
            if (isIdTaken(e.getError())) {
                return false;
            }
            throw e;
        }
    }

    /** Returns null for a source, which is none of the services that Millrace runs on. */
    static @Nullable Service serviceOf(String setting) {
        return setting.equals("documents") ? Service.DOCUMENTS : null;
    }

    static MillraceException translate(String setting, String server, MongoException e) {
        String subject = setting + ": " + server;
        Service service = serviceOf(setting);
        if (e instanceof MongoSecurityException && e.getCause() instanceof MongoCommandException) {
            return Code.INVALID_CONFIGURATION.failure(
                    subject + " refused the credentials; check the user, the password and authSource");
        }
        int code = e instanceof MongoBulkWriteException bulk
                        && !bulk.getWriteErrors().isEmpty()
                ? bulk.getWriteErrors().get(0).getCode()
                : e.getCode();
        return switch (code) {
            case UNAUTHORIZED ->
                Code.INVALID_CONFIGURATION.failure(subject + " refused access; give a user who has the "
                        + (service == null ? "read" : "readWrite") + " role on the database");
            case NO_REPLICA_SET ->
                Code.INVALID_CONFIGURATION.failure(
                        subject + " is not a replica set, so it has no change streams; restart it as"
                                + " `mongod --replSet rs0`, then run `mongosh --eval 'rs.initiate()'` once");
            case FAILED_VALIDATION, DUPLICATE_KEY ->
                Code.INVALID_INPUT.failure(subject
                        + " has a validator or unique index that refuses the document; change one or the other");
            case IMMUTABLE_FIELD -> lookalikeKey();
            case OBJECT_TOO_LARGE -> tooLarge();
            case OUT_OF_DISK_SPACE ->
                new MillraceException(Code.STORAGE_FULL, service, subject + " has a full disk; make room", null);
            default -> unavailable(service, subject, code, e);
        };
    }

    static MillraceException lookalikeKey() {
        return Code.INVALID_INPUT.failure(
                "the MongoDB collection's collation takes this key for another that it holds, such as one in another"
                        + " letter case; use that key, or move the documents to a collection without a collation");
    }

    /** A conditional write sends the old document beside the new, and only another program's can be too large for that. */
    static MillraceException tooLarge() {
        return Code.TOO_LARGE.failure(
                "the stored document is too large for a conditional write in MongoDB; write without a condition");
    }

    private static MillraceException unavailable(
            @Nullable Service service, String subject, int code, MongoException e) {
        String fault = code > 0
                ? " failed with error " + code + "; see its log, and try again"
                : " did not answer; check the address, and that it runs and has a primary";
        return new MillraceException(Code.UNAVAILABLE, service, subject + fault, code > 0 ? null : e);
    }
}
