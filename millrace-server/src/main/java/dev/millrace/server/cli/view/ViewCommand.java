package dev.millrace.server.cli.view;

import dev.millrace.internal.wire.StatusJson;
import dev.millrace.server.cli.base.ClientCommand;
import dev.millrace.view.ViewStatus;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command about one view. */
abstract class ViewCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "VIEW", description = "The view's name.")
    String view = "";

    final void showStatus(ViewStatus status) {
        show(StatusJson.of(status), () -> StatusPrinter.print(List.of(status), out));
    }
}
