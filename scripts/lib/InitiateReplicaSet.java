import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.util.List;
import org.bson.Document;

/** Makes the MongoDB at HOST:PORT a one-node replica set unless it is one, and waits until it takes writes. */
public final class InitiateReplicaSet {
    private InitiateReplicaSet() {}

    public static void main(String[] arguments) throws InterruptedException {
        String address = arguments[0];
        try (MongoClient client = MongoClients.create("mongodb://" + address + "/?directConnection=true")) {
            MongoDatabase admin = client.getDatabase("admin");
            var hello = new Document("hello", 1);
            if (!admin.runCommand(hello).containsKey("setName")) {
                List<Document> members = List.of(new Document("_id", 0).append("host", address));
                admin.runCommand(
                        new Document("replSetInitiate", new Document("_id", "millrace").append("members", members)));
            }
            for (int attempt = 0; !admin.runCommand(hello).getBoolean("isWritablePrimary"); attempt++) {
                if (attempt == 300) {
                    throw new IllegalStateException("the replica set has elected no primary");
                }
                Thread.sleep(100);
            }
        }
    }
}
