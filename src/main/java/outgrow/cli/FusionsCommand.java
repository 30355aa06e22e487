package outgrow.cli;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "fusions",
        customSynopsis = "outgrow grid fusions --grid CONFIG.toml FILE-or-DIRECTORY... [FLAGS]",
        description = "Lists the loops that can be fused, and says why others cannot.")
final class FusionsCommand implements Callable<Integer> {
    @Mixin
    private final GridOptions options = new GridOptions();

    @Override
    public Integer call() throws IOException {
        System.out.print(options.translator(options.files(Optional.empty())).fusionReport());
        return 0;
    }
}
