package dev.millrace.server.cli;

import picocli.CommandLine.Parameters;

/** A command about one view. */
abstract class ViewCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "VIEW", description = "The view's name.")
    String view = "";
}
