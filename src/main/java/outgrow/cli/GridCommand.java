package outgrow.cli;

import picocli.CommandLine.Command;

@Command(
        name = "grid",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        synopsisSubcommandLabel = "COMMAND",
        description = "Tools for the grid language.",
        subcommands = {TranslateCommand.class, FusionsCommand.class, TuneCommand.class, IcosahedralCommand.class})
final class GridCommand {}
