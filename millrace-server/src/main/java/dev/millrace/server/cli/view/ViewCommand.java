package dev.millrace.server.cli.view;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.json.Json;
import dev.millrace.server.cli.base.ClientCommand;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command about one view. */
abstract class ViewCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "VIEW", description = "The view's name.")
    String view = "";

    final void showStatus(Json answer) {
        show(answer, JsonNode.class, status -> StatusPrinter.print(List.of(status), out));
    }
}
