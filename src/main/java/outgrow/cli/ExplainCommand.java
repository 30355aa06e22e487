package outgrow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import outgrow.explain.Explainer;
import outgrow.explain.Explanation;
import outgrow.explain.Format;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        customSynopsis = "outgrow explain [--format FORMAT] SOURCE... [FLAGS] | PROGRAM",
        description = {
            "Shows how each loop is divided, what it touches, and what will be slow across ranks.",
            "Sources are compiled with -O2 and the flags that you give. A program says itself how it was built."
        })
final class ExplainCommand implements Callable<Integer> {
    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text (the annotated source, by default), json, or remarks (as a compiler prints them).")
    private Format format = Format.TEXT;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("unused")
    private boolean help;

    @Parameters(hidden = true)
    private final List<String> words = new ArrayList<>();

    /** Options that picocli does not know are the compiler's. */
    @Spec
    void joinCommand(CommandSpec spec) {
        spec.parser().unmatchedOptionsArePositionalParams(true);
    }

    @Override
    public Integer call() throws IOException {
        if (words.isEmpty()) {
            throw Failure.misuse("nothing to explain", "For example: outgrow explain model.c");
        }
        Environment environment = Environment.current();
        Explanation explanation = Language.ofSources(words).isPresent()
                ? Explainer.ofSources(environment, words)
                : Explainer.ofProgram(environment, program(environment));
        if (explanation.sources().isEmpty()) {
            throw Failure.of(words.getFirst() + " cannot be explained", String.join("\n  ", explanation.warnings()));
        }
        explanation.warnings().forEach(warning -> System.err.println("outgrow: warning: " + warning));
        System.out.writeBytes(format.render(explanation).getBytes(UTF_8));
        System.out.flush();
        return 0;
    }

    private Path program(Environment environment) {
        String name = words.getFirst();
        Path program = Files.isRegularFile(Path.of(name))
                ? Path.of(name)
                : environment
                        .program(name)
                        .orElseThrow(() -> Failure.misuse(
                                name + " is neither a source file nor a program",
                                "Name a C, C++ or Fortran file, or a program built by `outgrow cc`."));
        if (words.size() > 1) {
            throw Failure.misuse(
                    "unexpected '" + words.get(1) + "' after the program",
                    "A program is explained with the flags that it was built with, and is not run.");
        }
        return program;
    }
}
