package outgrow.cli;

import picocli.CommandLine.Command;

@Command(
        name = "grid",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        description = "Tools for the grid language.",
        subcommands = {IcosahedralCommand.class})
final class GridCommand {}
