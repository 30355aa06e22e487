package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import outgrow.diagnostics.Failure;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import outgrow.explain.Explainer;
import outgrow.explain.Explanation;
import outgrow.explain.Format;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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

    @Mixin
    private final CompilerWords given = new CompilerWords();

    @Override
    public Integer call() throws IOException {
        if (given.words.isEmpty()) {
            throw Failure.misuse("nothing to explain", "For example: outgrow explain model.c");
        }
        CompilerWords.requireSources(given.words);
        Environment environment = Environment.current();
        Explanation explanation = Language.ofSources(given.words).isPresent()
                ? Explainer.ofSources(environment, given.words)
                : Explainer.ofProgram(environment, program(environment));
        if (explanation.sources().isEmpty()) {
            throw Failure.of(
                    given.words.getFirst() + " cannot be explained", String.join("\n  ", explanation.warnings()));
        }
        explanation.warnings().forEach(warning -> System.err.println("outgrow: warning: " + warning));
        System.out.print(format.render(explanation));
        return 0;
    }

    private Path program(Environment environment) {
        String name = given.words.getFirst();
        Path program = Files.isRegularFile(Path.of(name))
                ? Path.of(name)
                : environment
                        .program(name)
                        .orElseThrow(() -> Failure.misuse(
                                name + " is neither a source file nor a program",
                                "Name a C, C++ or Fortran file, or a program built by `outgrow cc`."));
        if (given.words.size() > 1) {
            throw Failure.misuse(
                    "unexpected '" + given.words.get(1) + "' after the program",
                    "A program is explained with the flags that it was built with, and is not run.");
        }
        return program;
    }
}
