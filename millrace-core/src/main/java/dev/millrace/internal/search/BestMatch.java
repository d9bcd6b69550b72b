package dev.millrace.internal.search;

import dev.millrace.spi.query.Condition;
import dev.millrace.spi.search.Counting;
import dev.millrace.spi.search.IndexLayout;
import dev.millrace.spi.search.IndexLookup;
import dev.millrace.spi.search.SearchPart;
import dev.millrace.spi.search.SearchText;
import dev.millrace.spi.search.TextQuery;
import dev.millrace.spi.search.Word;
import dev.millrace.spi.search.WordSlot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the mode {@code best} looks for. Each word earns a fixed score for the best way in which a document has it, and BM25
 * and the weights add only thousandths. So more words come before fewer, and whole words before beginnings and typos, however
 * rare the words are.
 */
final class BestMatch {
    private static final float AS_TYPED = 1.04f;
    private static final float WHOLE = 1;
    private static final float BEGINNING = 0.75f;
    private static final float ONE_TYPO = 0.625f;
    private static final float TWO_TYPOS = 0.55f;
    private static final float FINE = 0.001f;

    private static final int ONE_TYPO_LETTERS = 4;
    private static final int TWO_TYPOS_LETTERS = 8;

    /** A longer word has no typos, and a text of more words has neither typos nor missing spaces. */
    private static final int LONGEST = 32;

    /** A longer word is not taken for two without the space between them. */
    private static final int SPLIT_LENGTH = 16;

    private static final int JOINED_WORDS = 3;
    private static final int PROBES_AT_ONCE = 100;
    private static final Pattern DIGITS_MEET_LETTERS = Pattern.compile("(?<=\\d)(?=\\D)|(?<=\\D)(?=\\d)");

    private final List<SearchPart> parts;
    private final double heaviest;

    BestMatch(SearchText text, IndexLayout layout) {
        this.parts = text.parts();
        this.heaviest =
                layout.wordSlots().stream().mapToDouble(WordSlot::weight).max().orElseThrow();
    }

    /** Returns a bit for each part that could be a typo, and that no document within a filter has. */
    long findUnknown(CountedLookups lookups, Condition filter) {
        var probes = new ArrayList<Counting.Subset>();
        var owners = new ArrayList<Integer>();
        long unknown = 0;
        for (int part = 0; part < parts.size(); part++) {
            if (typosOf(part) > 0) {
                unknown |= 1L << part;
                int number = part;
                List<TextQuery.Leaf> forms = parts.get(part).slots().stream()
                        .flatMap(slot -> whole(number, slot).leaves())
                        .toList();
                for (int from = 0; from < forms.size(); from += SearchCriteria.CLAUSES) {
                    TextQuery some =
                            TextQuery.any(forms.subList(from, Math.min(forms.size(), from + SearchCriteria.CLAUSES)));
                    probes.add(new Counting.Subset(new TextQuery.All(List.of(some)), Condition.ALWAYS));
                    owners.add(part);
                }
            }
        }
        for (int probe = 0; probe < probes.size(); probe += PROBES_AT_ONCE) {
            List<Counting.Subset> some = probes.subList(probe, Math.min(probes.size(), probe + PROBES_AT_ONCE));
            List<Long> counts = count(lookups, filter, some);
            for (int i = 0; i < counts.size(); i++) {
                unknown &= counts.get(i) > 0 ? ~(1L << owners.get(probe + i)) : ~0L;
            }
        }
        return unknown;
    }

    /** Returns what finds each part that is not left out, with typos in the unknown ones. */
    List<TextQuery> queries(long unknown) {
        return IntStream.range(0, parts.size())
                .filter(part -> !parts.get(part).isLeftOut())
                .mapToObj(part -> query(part, part < LONGEST && (unknown >> part & 1) == 1 ? typosOf(part) : 0))
                .distinct()
                .toList();
    }

    /** The lookup asks for the words too where it can, or an index would have to visit every document. */
    private static List<Long> count(CountedLookups lookups, Condition filter, List<Counting.Subset> probes) {
        var any = new TextQuery.Any(probes.stream().map(Counting.Subset::text).toList());
        TextQuery text = any.leaves().count() <= SearchCriteria.CLAUSES / 2
                ? new TextQuery.All(List.of(new TextQuery.Fixed(any, 0)))
                : TextQuery.everything();
        return lookups.find(new IndexLookup(text, filter, HitReader.BY_KEY, null, 1)
                        .withoutDocuments()
                        .counting(new Counting(probes, List.of(), 0, true)))
                .counted()
                .subsets();
    }

    private TextQuery query(int number, int typos) {
        SearchPart part = parts.get(number);
        var ways = new ArrayList<TextQuery>();
        for (WordSlot slot : part.slots()) {
            float bonus = (float) (FINE * slot.weight() / heaviest);
            ways.add(new TextQuery.Fixed(whole(number, slot), WHOLE + bonus));
            if (slot.stems() != null) {
                ways.add(new TextQuery.Fixed(
                        new TextQuery.Phrase(
                                slot.words(),
                                part.words().stream().map(Word::text).toList(),
                                null),
                        AS_TYPED + bonus));
            }
            List<TextQuery.Prefix> beginnings = beginnings(number)
                    .flatMap(BestMatch::plainAndJoined)
                    .map(start -> new TextQuery.Prefix(slot.words(), start))
                    .toList();
            if (!beginnings.isEmpty()) {
                ways.add(new TextQuery.Fixed(TextQuery.any(beginnings), BEGINNING + bonus));
            }
            for (int edits = 1; edits <= typos; edits++) {
                List<TextQuery> near = List.of(
                        new TextQuery.Near(slot.words(), textOf(number), edits, 0),
                        new TextQuery.Near(slot.words(), Word.JOINED + textOf(number), edits, 1));
                ways.add(new TextQuery.Fixed(TextQuery.any(near), (edits == 1 ? ONE_TYPO : TWO_TYPOS) + bonus));
            }
        }
        return new TextQuery.Any(List.of(TextQuery.best(ways), part.query().times((float) (FINE / heaviest))));
    }

    /** Returns what finds a part as a whole, with or without separators. */
    private TextQuery whole(int number, WordSlot slot) {
        var forms = new ArrayList<>(List.of(parts.get(number).in(slot)));
        if (isPlain(number)) {
            String word = textOf(number);
            List<String> joined = Stream.concat(
                            Stream.of(Word.JOINED + word), joins(number).flatMap(BestMatch::plainAndJoined))
                    .toList();
            forms.add(new TextQuery.OneOf(slot.words(), joined));
            splits(word).forEach(pieces -> forms.add(new TextQuery.Phrase(slot.words(), pieces, null)));
        }
        return TextQuery.any(forms);
    }

    /** Returns a word run together with its neighbours. Each of them gets the same, so one such word satisfies them all. */
    private Stream<String> joins(int number) {
        var joins = new LinkedHashSet<String>();
        for (int from = Math.max(0, number - JOINED_WORDS + 1); from <= number; from++) {
            for (int to = number + 1; to <= Math.min(parts.size(), from + JOINED_WORDS); to++) {
                join(from, to).ifPresent(joins::add);
            }
        }
        wholeChunk(number).ifPresent(joins::add);
        joins.remove(textOf(number));
        return joins.stream();
    }

    private Stream<List<String>> splits(String word) {
        var splits = new LinkedHashSet<List<String>>();
        if (parts.size() <= LONGEST
                && word.length() <= SPLIT_LENGTH
                && word.codePoints().allMatch(c -> Character.isBmpCodePoint(c) && Character.isLetter(c))) {
            IntStream.rangeClosed(2, word.length() - 2)
                    .forEach(at -> splits.add(List.of(word.substring(0, at), word.substring(at))));
        }
        List<String> pieces = List.of(DIGITS_MEET_LETTERS.split(word));
        if (pieces.size() > 1 && pieces.size() <= SPLIT_LENGTH) {
            splits.add(pieces);
        }
        return splits.stream();
    }

    /** The last word may be a beginning, and so may all that was typed since the last space. */
    private Stream<String> beginnings(int number) {
        int last = parts.size() - 1;
        if (!isPlain(number) || parts.get(number).chunk() != parts.get(last).chunk()) {
            return Stream.empty();
        }
        return Stream.concat(number == last ? Stream.of(textOf(number)) : Stream.empty(), wholeChunk(number).stream())
                .distinct();
    }

    private Optional<String> wholeChunk(int number) {
        int chunk = parts.get(number).chunk();
        int from = number;
        int to = number + 1;
        while (to - from <= LONGEST && from > 0 && parts.get(from - 1).chunk() == chunk) {
            from--;
        }
        while (to - from <= LONGEST && to < parts.size() && parts.get(to).chunk() == chunk) {
            to++;
        }
        return to - from > LONGEST ? Optional.empty() : join(from, to);
    }

    private Optional<String> join(int from, int to) {
        return IntStream.range(from, to)
                        .allMatch(part -> isPlain(part)
                                && (part == from
                                        || parts.get(part - 1)
                                                .words()
                                                .get(0)
                                                .joins(parts.get(part).words().get(0)))
                                && parts.get(part)
                                        .slots()
                                        .equals(parts.get(from).slots()))
                ? Optional.of(IntStream.range(from, to).mapToObj(this::textOf).collect(Collectors.joining()))
                        .filter(joined -> joined.length() < Word.MAX_LENGTH)
                : Optional.empty();
    }

    private int typosOf(int number) {
        if (parts.size() > LONGEST
                || !isPlain(number)
                || parts.get(number).isLeftOut()
                || textOf(number).length() > LONGEST) {
            return 0;
        }
        long letters = textOf(number).codePoints().filter(Character::isLetter).count();
        return letters >= TWO_TYPOS_LETTERS ? 2 : letters >= ONE_TYPO_LETTERS ? 1 : 0;
    }

    private boolean isPlain(int number) {
        SearchPart part = parts.get(number);
        return !part.isQuoted() && part.words().get(0).kind() == Word.Kind.RUN;
    }

    private String textOf(int number) {
        return parts.get(number).words().get(0).text();
    }

    private static Stream<String> plainAndJoined(String word) {
        return Stream.of(word, Word.JOINED + word);
    }
}
