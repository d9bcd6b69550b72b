package dev.millrace.server.config;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads a YAML file. The parser's own messages quote the file, passwords and all, so they are never passed on whole. */
final class YamlFile {
    private static final LoadSettings SETTINGS =
            LoadSettings.builder().setSchema(new CoreSchema()).build();

    private YamlFile() {}

    /** Returns the file's top level, having checked its keys. */
    static Section read(Path file, Map<String, String> environment) {
        var origin = new SettingSource(file, environment);
        try (InputStream in = Files.newInputStream(file)) {
            Node root = new Compose(SETTINGS)
                    .composeInputStream(in)
                    .orElseGet(() -> new ScalarNode(Tag.NULL, "", ScalarStyle.PLAIN));
            return new Setting(origin, "", 1, root)
                    .section(
                            "name",
                            "site",
                            "data",
                            "http",
                            "log",
                            "documents",
                            "search",
                            "cluster",
                            "queryTimeout",
                            "memory",
                            "retention",
                            "erasure",
                            "sources",
                            "views",
                            "collections");
        } catch (MarkedYamlEngineException e) {
            throw origin.refuse(
                    e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1), describe(e));
        } catch (NoSuchFileException e) {
            throw unreadable(file, "there is no such file; check the path");
        } catch (YamlEngineException | IOException e) {
            throw unreadable(
                    file,
                    e.getCause() instanceof CharacterCodingException
                            ? "it is not UTF-8; save it as UTF-8"
                            : String.valueOf(e.getMessage()));
        }
    }

    private static String describe(MarkedYamlEngineException e) {
        if (e.getProblemMark().stream()
                .flatMapToInt(mark -> Arrays.stream(mark.getBuffer()))
                .anyMatch(c -> c == '\u00A0')) {
            return "this is not valid YAML, and there is a non-breaking space nearby, as pasting from a web page leaves;"
                    + " replace it with a plain space";
        }
        if (e.getProblem().contains("found another document")) {
            return "--- begins a second YAML document, and the file must be one; remove that line";
        }
        String problem = e.getProblem().replaceFirst("(undefined alias|undefined tag handle).*", "$1");
        String begun = e.getContextMark()
                .map(mark -> ", in what begins on line " + (mark.getLine() + 1))
                .orElse("");
        return "this is not valid YAML (" + problem + begun + "); indent with spaces, and put single quotes around"
                + " a value that holds ${...}, a backslash, \": \" or a jq program";
    }

    private static MillraceException unreadable(Path file, String why) {
        return Code.INVALID_CONFIGURATION.failure("cannot read " + file + ": " + why);
    }
}
