package outgrow.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import outgrow.ad.edit.Aliasing;
import outgrow.diagnostics.Outputs;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "alias",
        customSynopsis = "outgrow ad alias --type NAME [--header FILE] [--diff] (FILE... [FLAGS] | -p PATH)",
        description = "Puts a name in place of double, in the sources and in their own headers.")
final class AliasCommand implements Callable<Integer> {
    @Option(names = "--type", required = true, paramLabel = "NAME", description = "The name to introduce.")
    private String type = "";

    @Option(
            names = "--header",
            paramLabel = "FILE",
            description = "Where to declare it. By default NAME.h, in the working directory.")
    private @Nullable Path header;

    @Mixin
    private final ProjectOptions given = new ProjectOptions();

    @Override
    public Integer call() {
        Path place = Objects.requireNonNullElseGet(header, () -> Path.of(type + ".h"));
        if (header != null && !Files.isRegularFile(place)) {
            Outputs.requireWritable(place);
        }
        Aliasing.Result result = Aliasing.introduce(given.project(), type, place);
        given.deliver(result.draft());
        System.err.println("outgrow: replaced " + result.replaced() + ", files "
                + result.draft().changedTexts().size());
        return 0;
    }
}
