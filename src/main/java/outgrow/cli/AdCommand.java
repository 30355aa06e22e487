package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import outgrow.driver.Environment;
import outgrow.driver.Tools;
import picocli.CommandLine.Command;

@Command(
        name = "ad",
        synopsisSubcommandLabel = "COMMAND",
        description = "Prepares a C++ model for algorithmic differentiation.",
        subcommands = {AliasCommand.class, LintCommand.class, AdProfileCommand.class})
final class AdCommand {
    @Command(name = "header", description = "Prints outgrow_ad.h, for a project that another compiler builds.")
    void header() throws IOException {
        System.out.print(Files.readString(new Tools(Environment.current()).header("outgrow_ad.h")));
    }
}
