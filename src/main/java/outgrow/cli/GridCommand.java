package outgrow.cli;

import picocli.CommandLine.Command;

@Command(
        name = "grid",
        synopsisSubcommandLabel = "COMMAND",
        description = "Tools for the grid language.",
        subcommands = {TranslateCommand.class, FusionsCommand.class, TuneCommand.class, IcosahedralCommand.class})
final class GridCommand {}
