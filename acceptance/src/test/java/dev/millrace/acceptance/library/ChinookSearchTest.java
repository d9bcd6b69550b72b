package dev.millrace.acceptance.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.api.AsyncViewReader;
import dev.millrace.index.Language;
import dev.millrace.index.Search;
import dev.millrace.internal.limit.Limits;
import dev.millrace.log.Append;
import dev.millrace.log.Expected;
import dev.millrace.query.Field;
import dev.millrace.testsupport.Deployments;
import dev.millrace.testsupport.Project;
import dev.millrace.view.After;
import dev.millrace.view.SearchOptions;
import dev.millrace.view.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullSource;

/** The names of real tracks, as someone types them in a hurry. */
class ChinookSearchTest {
    private static final Pattern TRACK =
            Pattern.compile("\\s*\\((\\d+), N'((?:[^']|'')*)', \\d+, \\d+, \\d+, (?:NULL|N'((?:[^']|'')*)'), .*");

    record Track(String name, String composer) {}

    @ParameterizedTest
    @NullSource
    @EnumSource(names = "ENGLISH")
    void aTrackIsAmongTheFirstFiveDespiteATypoAndAWordCutShort(Language language, @TempDir Path data)
            throws IOException {
        Map<String, Track> tracks = tracks();
        assertThat(tracks).hasSize(3_503);
        View<Track> view = View.of("tracks", Track.class)
                .latest()
                .field(Field.text("name"))
                .field(Field.text("composer"))
                .searchable(language == null ? SearchOptions.DEFAULT : SearchOptions.DEFAULT.withLanguage(language));
        long seed = Long.getLong("millrace.seed", System.nanoTime());
        System.out.println("-Dmillrace.seed=" + seed);
        var random = new Random(seed);
        List<String> keys = new ArrayList<>(tracks.keySet());
        Collections.shuffle(keys, random);

        try (Millrace millrace = Millrace.builder()
                .name(Deployments.freshName())
                .data(data)
                .view(view)
                .start()) {
            for (int from = 0; from < keys.size(); from += Limits.APPEND_EVENTS) {
                millrace.log()
                        .appendAll(keys.stream()
                                .skip(from)
                                .limit(Limits.APPEND_EVENTS)
                                .map(key -> Append.of(key, Expected.any(), tracks.get(key)))
                                .toList());
            }
            AsyncViewReader<Track> reader =
                    millrace.async().view(view).after(After.HEAD.waitingUpTo(Duration.ofMinutes(2)));
            List<Boolean> found = keys.stream()
                    .flatMap(key -> mistype(tracks.get(key).name(), random).stream()
                            .map(typed -> reader.search(Search.best(typed).limit(5)).join().hits().stream()
                                    .anyMatch(hit -> hit.key().equals(key))))
                    .limit(Project.size(200, keys.size()))
                    .toList();

            System.out.println("Found " + Collections.frequency(found, true) + " of " + found.size() + " tracks");
            assertThat(found).hasSizeGreaterThanOrEqualTo(200);
            assertThat(Collections.frequency(found, true)).isGreaterThanOrEqualTo(found.size() * 9 / 10);
        }
    }

    /** Returns nothing for a name of under three words, or with no longer word before its last. */
    private static Optional<String> mistype(String name, Random random) {
        String[] words = name.split(" +", -1);
        int last = words.length - 1;
        int[] longer = IntStream.range(0, last)
                .filter(word -> words[word].matches("\\p{L}{5,}"))
                .toArray();
        if (words.length < 3 || longer.length == 0) {
            return Optional.empty();
        }
        int chosen = longer[random.nextInt(longer.length)];
        var word = new StringBuilder(words[chosen]);
        int at = random.nextInt(word.length() - 1);
        char other = (char) ('a' + random.nextInt(26));
        switch (random.nextInt(4)) {
            case 0 -> word.deleteCharAt(at);
            case 1 -> word.insert(at, other);
            case 2 -> word.setCharAt(at, other);
            default -> word.insert(at, word.charAt(at + 1)).deleteCharAt(at + 2);
        }
        words[chosen] = word.toString();
        words[last] = words[last].substring(0, Math.min(3, words[last].length()));
        return Optional.of(String.join(" ", words));
    }

    private static Map<String, Track> tracks() throws IOException {
        var tracks = new LinkedHashMap<String, Track>();
        for (String line : Files.readAllLines(Project.sharedData("chinook.sql"))) {
            Matcher row = TRACK.matcher(line);
            if (row.matches()) {
                tracks.put(
                        row.group(1),
                        new Track(
                                row.group(2).replace("''", "'"),
                                Objects.toString(row.group(3), "").replace("''", "'")));
            }
        }
        return tracks;
    }
}
