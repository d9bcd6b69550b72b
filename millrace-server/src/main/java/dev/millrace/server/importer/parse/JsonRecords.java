package dev.millrace.server.importer.parse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.millrace.internal.json.JsonCodec;
import dev.millrace.json.Json;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads JSON values that follow one another, on lines of their own or not. Each is a record or an array of records. */
public final class JsonRecords implements RecordReader {
    private final LineStream lines;
    private final JsonParser parser;
    private final @Nullable String path;
    private final boolean envelopes;
    private boolean inArray;
    private long line;

    /** @param envelopes whether the limit on nesting holds for each of a record's properties, and not for the whole */
    public JsonRecords(LineStream lines, Reader text, @Nullable String path, boolean envelopes) throws IOException {
        this.lines = lines;
        this.parser = JsonCodec.parser(text);
        this.path = path;
        this.envelopes = envelopes;
    }

    @Override
    public @Nullable Json next() throws IOException {
        line = 0;
        try {
            if (!advance()) {
                return null;
            }
            line = parser.currentTokenLocation().getLineNr();
            return envelopes && parser.isExpectedStartObjectToken() ? copyMembers() : JsonCodec.copy(parser);
        } catch (JsonEOFException e) {
            throw new BadRecord("the file ends in the middle of a JSON value; it may have been cut off");
        } catch (JsonProcessingException e) {
            JsonLocation at = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation());
            line = line == 0 ? at.getLineNr() : line;
            // Jackson goes on to name its own settings, which are of no use here.
            String cause = e.getOriginalMessage()
                    .split(": enable `| \\(not recognized as| \\(for \\w+ starting| \\(start marker", 2)[0];
            throw new BadRecord("this is not valid JSON; fix line " + at.getLineNr() + " near column "
                    + at.getColumnNr() + " (" + cause + ")");
        } catch (LineStream.RecordTooLong e) {
            throw new BadRecord(
                    "the record is over 8 MiB long; if it holds the records, name their array with --records");
        }
    }

    @Override
    public long line() {
        return line == 0 ? parser.currentLocation().getLineNr() : line;
    }

    /** Moves to the first token of the next record. */
    private boolean advance() throws IOException {
        for (JsonToken token = step(); token != null; token = step()) {
            if (inArray && token != JsonToken.END_ARRAY) {
                return true;
            } else if (inArray) {
                inArray = false;
                skipTo(0);
            } else if (path != null) {
                descend(path);
                inArray = true;
            } else if (token == JsonToken.START_ARRAY) {
                inArray = true;
            } else {
                return true;
            }
        }
        return false;
    }

    private void descend(String to) throws IOException {
        for (String name : to.split("\\.", -1)) {
            if (!name.isEmpty()) {
                enter(name);
            }
        }
        if (!parser.isExpectedStartArrayToken()) {
            throw new BadRecord("--records " + to + " is not an array; name the array that holds the records");
        }
    }

    private void enter(String name) throws IOException {
        int depth = parser.getParsingContext().getNestingDepth();
        List<String> passed = new ArrayList<>();
        boolean isObject = parser.isExpectedStartObjectToken();
        while (isObject && step() == JsonToken.FIELD_NAME) {
            String member = parser.currentName();
            step();
            if (member.equals(name)) {
                return;
            }
            if (passed.size() < 100) {
                passed.add(member);
            }
            skipTo(depth);
        }
        throw new BadRecord("the JSON has no member " + BadRecord.quote(name) + " for --records; "
                + (passed.isEmpty() ? "leave the option out" : "name one of " + BadRecord.quote(passed)));
    }

    private void skipTo(int depth) throws IOException {
        while (parser.getParsingContext().getNestingDepth() > depth) {
            step();
        }
    }

    private @Nullable JsonToken step() throws IOException {
        lines.endRecord();
        return parser.nextToken();
    }

    private Json copyMembers() throws IOException {
        Map<String, Json> members = new LinkedHashMap<>();
        while (parser.nextValue() != JsonToken.END_OBJECT) {
            members.put(parser.currentName(), JsonCodec.copy(parser));
        }
        return Json.of(members);
    }
}
