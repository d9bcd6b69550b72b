package dev.millrace.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.bson.RawBsonDocument;

/** Looks into the stores past Millrace. */
public final class StoredBytes {

    private StoredBytes() {}

    public static List<String> filesWith(Path directory, String text) throws IOException {
        List<String> found = new ArrayList<>();
        for (Path file : filesIn(directory)) {
            try {
                if (new String(Files.readAllBytes(file), ISO_8859_1).contains(text)) {
                    found.add(directory.relativize(file).toString());
                }
            } catch (NoSuchFileException deletedMeanwhile) {
                // It holds nothing.
            }
        }
        return found;
    }

    public static long sizeOf(Path directory) {
        return filesIn(directory).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    /** Returns a deployment's tables or collections that have a row or document with some text. */
    public static List<String> placesWith(String address, String deployment, String text) throws SQLException {
        return address.startsWith("postgres")
                ? tablesWith(address, deployment, text)
                : address.startsWith("mongodb") ? collectionsWith(address, deployment, text) : List.of();
    }

    public static Connection connect(String address) throws SQLException {
        URI uri = URI.create(address);
        String[] user = uri.getUserInfo().split(":", -1);
        return DriverManager.getConnection(
                "jdbc:postgresql://" + uri.getHost() + ":" + uri.getPort() + uri.getPath(), user[0], user[1]);
    }

    public static List<String> column(Connection connection, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    /** Unlike a walk, it bears files that are deleted meanwhile. */
    private static List<Path> filesIn(Path directory) {
        return Stream.ofNullable(directory.toFile().listFiles())
                .flatMap(Stream::of)
                .flatMap(file -> file.isDirectory() ? filesIn(file.toPath()).stream() : Stream.of(file.toPath()))
                .toList();
    }

    private static List<String> tablesWith(String address, String deployment, String text) throws SQLException {
        String pattern = text + "|" + HexFormat.of().formatHex(text.getBytes(ISO_8859_1));
        List<String> found = new ArrayList<>();
        try (Connection connection = connect(address)) {
            for (String table : column(
                    connection,
                    "SELECT format('%I.%I', schemaname, tablename) FROM pg_tables WHERE schemaname = 'millrace_"
                            + deployment + "'")) {
                if (!column(connection, "SELECT 1 FROM " + table + " t WHERE t::text ~ '" + pattern + "'")
                        .isEmpty()) {
                    found.add(table);
                }
            }
        }
        return found;
    }

    private static List<String> collectionsWith(String address, String deployment, String text) {
        try (MongoClient client = MongoClients.create(address)) {
            MongoDatabase database = client.getDatabase(new ConnectionString(address).getDatabase());
            return database.listCollectionNames().into(new ArrayList<>()).stream()
                    .filter(name -> name.contains(deployment))
                    .filter(name ->
                            database.getCollection(name, RawBsonDocument.class).find().into(new ArrayList<>()).stream()
                                    .anyMatch(document -> ISO_8859_1
                                            .decode(document.getByteBuffer().asNIO())
                                            .toString()
                                            .contains(text)))
                    .toList();
        }
    }
}
