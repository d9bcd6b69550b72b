package dev.millrace.spi.source;

import java.util.List;
import java.util.stream.Stream;

/**
 * The properties that a source's rows have.
 *
 * @param scalars the paths of single values, such as {@code album.title}
 * @param open the paths below which anything may be, as in a column of JSON
 */
public record RowShape(List<String> scalars, List<String> open) {
    public RowShape {
        scalars = List.copyOf(scalars);
        open = List.copyOf(open);
    }

    public boolean mayHave(String path) {
        return scalars.contains(path)
                || open.stream().anyMatch(each -> path.equals(each) || path.startsWith(each + "."));
    }

    public List<String> paths() {
        return Stream.concat(scalars.stream(), open.stream()).toList();
    }
}
