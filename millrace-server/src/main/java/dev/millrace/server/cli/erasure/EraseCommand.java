package dev.millrace.server.cli.erasure;

import static java.util.Objects.requireNonNull;

import dev.millrace.erasure.Erasure;
import dev.millrace.erasure.Erasures;
import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.internal.client.RemoteMillrace;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.server.cli.base.TerminalText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Erase the events of a stream or with a tag, and all that was folded from them. It cannot be undone.")
public final class EraseCommand extends ClientCommand {
    private static final Duration QUIET = Duration.ofSeconds(10);
    private static final int STREAMS_A_REQUEST = 1_000;
    private static final int EXPIRED_A_REQUEST = 256;
    private static final int VERSIONS_A_REQUEST = 100_000;

    @Option(names = "--stream", paramLabel = "ID", description = "Erase this one stream.")
    private @Nullable String stream;

    @Option(names = "--tag", paramLabel = "TAG", description = "Erase the events that have this tag.")
    private @Nullable String tag;

    @Option(
            names = "--again",
            paramLabel = "FILE",
            description = "Erase, in a restored backup, what `erasures --json` listed.")
    private @Nullable Path again;

    @Option(names = "--wait", description = "Purge now, and return when no copy is left.")
    private boolean wait;

    @Override
    protected void run(RemoteMillrace client) throws IOException {
        require(
                Stream.of(stream, tag, again).filter(Objects::nonNull).count() == 1,
                "give exactly one of --stream, --tag and --again");
        Erasures erasures = client.erasures();
        List<Erasure> receipts = new ArrayList<>();
        if (again == null) {
            receipts.add(stream != null ? erasures.eraseStream(stream) : erasures.eraseTag(requireNonNull(tag)));
        } else {
            eraseAgain(erasures, ReceiptFile.read(resolve(again)), receipts);
        }
        long events = receipts.stream().mapToLong(Erasure::events).sum();
        if (stream != null && stream.endsWith("/") && !receipts.get(0).sources().isEmpty()) {
            out.note("That names a source: its rows' earlier states are cleared, and are not counted as events.");
        } else if (events == 0 && again == null && receipts.get(0).alsoExpired().isEmpty()) {
            out.note("No event " + (stream != null ? "of that stream" : "with that tag")
                    + " was left to erase. Names count exactly, with their letter case.");
        }
        if (wait && !receipts.isEmpty()) {
            erasures.purge();
            receipts.replaceAll(receipt -> awaitDone(erasures, receipt.id()));
        }
        show(again == null ? receipts.get(0) : Map.of("erasures", receipts), () -> out.line(summary(receipts, events)));
    }

    private String summary(List<Erasure> receipts, long events) {
        String erased = "Erased " + TerminalText.count(events, "event")
                + (again == null ? ", as erasure " + receipts.get(0).id() : "") + ". ";
        return erased
                + (wait || receipts.isEmpty()
                        ? "No copy is left."
                        : "They are hidden now, and the next purge clears every copy; `millrace erasures` shows when.");
    }

    private void eraseAgain(Erasures erasures, List<ReceiptFile.Listed> listed, List<Erasure> receipts) {
        long left = 0;
        for (ReceiptFile.Listed receipt : listed) {
            for (Map<String, List<Long>> streams : receipt.inPortions(STREAMS_A_REQUEST, VERSIONS_A_REQUEST)) {
                Erasure erased = erasures.eraseAgain(streams, receipt.recordedUpTo(), List.of());
                receipts.add(erased);
                left += streams.values().stream().mapToLong(List::size).sum() - erased.events();
            }
        }
        List<Erasure.Expired> expired = listed.stream()
                .flatMap(receipt -> receipt.alsoExpired().stream())
                .toList();
        for (int done = 0; done < expired.size(); done += EXPIRED_A_REQUEST) {
            receipts.add(erasures.eraseAgain(
                    Map.of(), null, expired.subList(done, Math.min(done + EXPIRED_A_REQUEST, expired.size()))));
        }
        if (left > 0) {
            out.note(
                    TerminalText.count(left, "listed event")
                            + " had been erased already, or this log lacks them, or recorded others under their versions later."
                            + " If it was filled by import rather than restore, set each recordedUpTo in the file to the present time, and run this again.");
        }
    }

    private Erasure awaitDone(Erasures erasures, String id) {
        Set<String> said = new HashSet<>();
        while (true) {
            try {
                return erasures.await(id, QUIET);
            } catch (MillraceException e) {
                if (e.code() != Code.NOT_CAUGHT_UP) {
                    throw e;
                }
                erasures.find(id).stream()
                        .flatMap(receipt -> receipt.waitingFor().stream())
                        .filter(said::add)
                        .forEach(reason -> out.note("Waiting for " + reason));
            }
        }
    }
}
