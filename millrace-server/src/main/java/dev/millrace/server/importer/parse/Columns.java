package dev.millrace.server.importer.parse;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns a CSV header into the names that a record's fields get. */
public final class Columns {
    private static final Pattern SPACING = Pattern.compile("[\\h\\v_\\uFEFF]");
    private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\uFEFF]+|(?<![\\h\\v])[\\h\\v]+$");

    private Columns() {}

    /** Returns one text for all ways to write a heading: in any letter case, with spaces or underscores. */
    public static String fold(String name) {
        return SPACING.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    /** Returns the name of a column that has values and no heading. */
    public static String unnamed(int index) {
        return "column" + (index + 1);
    }

    /** Returns the headings without the spaces around them; an empty one for each column that has none. */
    static List<String> headings(List<String> cells) {
        return cells.stream()
                .limit(CsvDialect.width(cells))
                .map(cell -> PADDING.matcher(cell).replaceAll(""))
                .toList();
    }

    /**
     * Names the columns. One that an option names takes the option's spelling. If the options spell in lower case what
     * the header has in another, the other columns follow suit, so that folds find the same names in either file.
     */
    public static List<String> name(List<String> headings, Set<String> wanted) {
        if (headings.stream().anyMatch(heading -> heading.indexOf('\0') >= 0)) {
            throw new BadRecord("the header has a NUL character, so this is not CSV in UTF-8; save the file as that");
        }
        refuseDuplicates(headings);
        Map<String, String> spellings = new HashMap<>();
        wanted.forEach(name -> spellings.put(find(headings, name), name));
        boolean lowerCase = wanted.stream().allMatch(name -> name.equals(lower(name)))
                && spellings.keySet().stream().anyMatch(heading -> !heading.equals(lower(heading)));
        List<String> names = headings.stream()
                .map(heading -> spellings.getOrDefault(heading, lowerCase ? lower(heading) : heading))
                .toList();
        refuseDuplicates(names);
        if (!names.containsAll(wanted)) {
            throw new BadRecord("the options spell one column in two ways; use one of " + BadRecord.quote(wanted));
        }
        return names;
    }

    private static String find(List<String> headings, String name) {
        if (headings.contains(name)) {
            return name;
        }
        List<String> alike = headings.stream()
                .filter(heading -> fold(heading).equals(fold(name)))
                .toList();
        if (alike.size() == 1) {
            return alike.get(0);
        }
        throw new BadRecord(
                "the header has no column " + BadRecord.quote(name) + "; name one of " + BadRecord.quote(headings)
                        + (headings.size() == 1
                                ? ", or give the file's --delimiter"
                                : ", or give --columns if the file has no header"));
    }

    private static void refuseDuplicates(List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new BadRecord("the header has two columns named " + BadRecord.quote(name) + "; rename one");
            }
        }
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
