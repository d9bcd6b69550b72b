package dev.millrace.server.cli;

import dev.millrace.server.cli.base.BaseCommand;
import dev.millrace.server.cli.base.Output;
import dev.millrace.server.cli.base.Shell;
import dev.millrace.server.cli.consumer.ConsumersCommand;
import dev.millrace.server.cli.erasure.EraseCommand;
import dev.millrace.server.cli.erasure.ErasuresCommand;
import dev.millrace.server.cli.erasure.SitesCommand;
import dev.millrace.server.cli.log.AppendCommand;
import dev.millrace.server.cli.log.BackupCommands;
import dev.millrace.server.cli.log.ExportCommand;
import dev.millrace.server.cli.log.ImportCommand;
import dev.millrace.server.cli.log.ReadCommand;
import dev.millrace.server.cli.log.StreamsCommand;
import dev.millrace.server.cli.log.TailCommand;
import dev.millrace.server.cli.source.FollowCommand;
import dev.millrace.server.cli.source.RescanCommand;
import dev.millrace.server.cli.source.SourcesCommand;
import dev.millrace.server.cli.view.ApplyCommand;
import dev.millrace.server.cli.view.GenerationCommands;
import dev.millrace.server.cli.view.GetCommand;
import dev.millrace.server.cli.view.ListCommands;
import dev.millrace.server.cli.view.PauseCommands;
import dev.millrace.server.cli.view.ProblemsCommand;
import dev.millrace.server.cli.view.SqlCommand;
import dev.millrace.server.cli.view.StatusCommand;
import dev.millrace.server.cli.view.VerifyCommand;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;

/** The list of commands. */
final class Commands {
    private static final Set<String> SHARED_OPTIONS_WITH_A_VALUE = Set.of("--url", "--ca", "--retry");
    private static final Map<String, Supplier<BaseCommand>> ALL = new LinkedHashMap<>();

    static {
        ALL.put("demo", DemoCommand::new);
        ALL.put("serve", ServeCommand::new);
        ALL.put("follow", FollowCommand::new);
        ALL.put("import", ImportCommand::new);
        ALL.put("export", ExportCommand::new);
        ALL.put("backup", BackupCommands.BackupCommand::new);
        ALL.put("restore", BackupCommands.RestoreCommand::new);
        ALL.put("append", AppendCommand::new);
        ALL.put("read", ReadCommand::new);
        ALL.put("streams", StreamsCommand::new);
        ALL.put("tail", TailCommand::new);
        ALL.put("get", GetCommand::new);
        ALL.put("query", ListCommands.QueryCommand::new);
        ALL.put("search", ListCommands.SearchCommand::new);
        ALL.put("sql", SqlCommand::new);
        ALL.put("status", StatusCommand::new);
        ALL.put("apply", ApplyCommand::new);
        ALL.put("problems", ProblemsCommand::new);
        ALL.put("verify", VerifyCommand::new);
        ALL.put("pause", PauseCommands.PauseCommand::new);
        ALL.put("resume", PauseCommands.ResumeCommand::new);
        ALL.put("throttle", PauseCommands.ThrottleCommand::new);
        ALL.put("rebuild", GenerationCommands.RebuildCommand::new);
        ALL.put("reindex", GenerationCommands.ReindexCommand::new);
        ALL.put("rollback", GenerationCommands.RollbackCommand::new);
        ALL.put("switch", GenerationCommands.SwitchCommand::new);
        ALL.put("cancel", GenerationCommands.CancelCommand::new);
        ALL.put("drop", GenerationCommands.DropCommand::new);
        ALL.put("sources", SourcesCommand::new);
        ALL.put("rescan", RescanCommand::new);
        ALL.put("consumers", ConsumersCommand::new);
        ALL.put("erase", EraseCommand::new);
        ALL.put("erasures", ErasuresCommand::new);
        ALL.put("sites", SitesCommand::new);
        ALL.put("completion", CompletionCommand::new);
    }

    private Commands() {}

    /** Moves the command's name ahead of any options, so that {@code millrace --json status} works too. */
    static List<String> nameFirst(List<String> args) {
        int at = 0;
        while (at < args.size() && args.get(at).startsWith("-")) {
            at += SHARED_OPTIONS_WITH_A_VALUE.contains(args.get(at)) ? 2 : 1;
        }
        List<String> words = new ArrayList<>(args);
        if (at < words.size() && ALL.containsKey(words.get(at))) {
            words.add(0, words.remove(at));
        }
        return words;
    }

    /** Adds only the command that is named, if that is enough: reading them all would slow every start. */
    static void addTo(CommandLine parser, List<String> words, Shell shell, Output output) {
        boolean all = words.isEmpty()
                || !ALL.containsKey(words.get(0))
                || words.get(0).equals("completion");
        ALL.forEach((name, maker) -> {
            if (all || name.equals(words.get(0))) {
                parser.addSubcommand(name, maker.get().in(shell, output));
            }
        });
        if (all) {
            parser.addSubcommand(new CommandLine.HelpCommand());
        }
    }
}
