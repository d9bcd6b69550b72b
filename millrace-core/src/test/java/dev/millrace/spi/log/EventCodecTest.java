package dev.millrace.spi.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.json.Json;
import dev.millrace.log.Event;
import dev.millrace.log.NewEvent;
import dev.millrace.log.Payload;
import dev.millrace.log.Position;
import dev.millrace.log.StreamId;
import dev.millrace.log.Version;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class EventCodecTest {
    private static final String FORMAT_1 = "06" + "000000000000000200000003" + "ffffffffffffffff00000004" + "000173"
            + "0002c3a9" + "000154" + "000000077b226d223a317d" + "5b305d";

    @Test
    void formatOneStaysAsItIs() {
        var given = new NewEvent(
                "\u00E9", "T", Payload.of(Json.parse("[0]")), Json.parse("{\"m\":1}"), Instant.ofEpochSecond(-1, 4));
        var stream = new StreamId("s");
        Instant recordedAt = Instant.ofEpochSecond(2, 3);

        assertThat(HexFormat.of().formatHex(EventCodec.encode(stream, given.id(), given, recordedAt)))
                .isEqualTo(FORMAT_1);
        assertThat(EventCodec.decode(
                        Version.FIRST,
                        Position.END,
                        ByteBuffer.wrap(HexFormat.of().parseHex(FORMAT_1))))
                .isEqualTo(new Event(
                        stream,
                        Version.FIRST,
                        Position.END,
                        given.id(),
                        "T",
                        given.time(),
                        recordedAt,
                        given.payload(),
                        given.metadata()));
    }
}
