package outgrow.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import outgrow.ad.profile.Format;
import outgrow.ad.profile.FunctionProfile;
import outgrow.ad.profile.Profiler;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.Spelling;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "profile",
        customSynopsis = "outgrow ad profile [--function NAME] [--format FORMAT] FILE... [FLAGS]",
        description = "Shows how floating-point data flows through each function, and how to differentiate it cheaply.")
final class AdProfileCommand implements Callable<Integer> {
    @Option(names = "--function", paramLabel = "NAME", description = "Only this function. May be repeated.")
    private final List<String> names = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (by default), json, or the graphs as dot or tgf.")
    private Format format = Format.TEXT;

    @Option(names = "--no-unroll", description = "Follows even a short loop for one iteration only.")
    private boolean rolled;

    @Mixin
    private final CompilerWords given = new CompilerWords();

    @Override
    public Integer call() throws IOException {
        if (Language.ofSources(given.words).isEmpty()) {
            throw Failure.misuse("no input files", "For example: outgrow ad profile model.cpp");
        }
        CompilerWords.requireSources(given.words);
        List<FunctionProfile> all = Profiler.profile(Environment.current(), given.words, !rolled);
        List<String> known = all.stream().map(FunctionProfile::name).distinct().toList();
        for (String name : names) {
            if (!known.contains(name)) {
                throw Failure.misuse(
                        "no floating-point data flows through a function '" + name + "'",
                        Spelling.suggest(name, known));
            }
        }
        System.out.print(format.render(all.stream()
                .filter(function -> names.isEmpty() || names.contains(function.name()))
                .toList()));
        return 0;
    }
}
