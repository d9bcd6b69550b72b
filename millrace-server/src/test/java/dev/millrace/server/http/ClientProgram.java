package dev.millrace.server.http;

import dev.millrace.client.MillraceClient;
import dev.millrace.command.Entity;
import dev.millrace.log.Position;
import dev.millrace.query.Query;
import dev.millrace.query.Where;
import dev.millrace.view.After;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** An application that is run without the engine. */
public final class ClientProgram {
    record Note(String text) {}

    private ClientProgram() {}

    public static String run(String url, String stream) {
        try (MillraceClient millrace = MillraceClient.connect(url)) {
            Entity<Note> notes = Entity.of("", Note.class).on(Note.class, (old, note) -> note);
            Position done = millrace.decide(command -> command.append(
                    stream, Optional.ofNullable(command.load(notes, stream)).orElse(new Note("alone"))));
            After fresh = After.of(done).waitingUpTo(Duration.ofMinutes(2));
            return millrace.view("notes", Note.class)
                            .after(fresh)
                            .get(stream)
                            .orElseThrow()
                            .text()
                    + " "
                    + millrace.view("notes")
                            .after(fresh)
                            .search("alone", Query.where(Where.key().is(stream)))
                            .total()
                    + " "
                    + millrace.async()
                            .sql("SELECT count(*) FROM notes WHERE __key = ?", List.of(stream), fresh)
                            .join()
                            .rows()
                            .get(0)
                            .get(0);
        }
    }
}
