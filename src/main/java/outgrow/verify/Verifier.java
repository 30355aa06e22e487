package outgrow.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.diagnostics.StandardStream;
import outgrow.driver.Language;
import outgrow.driver.Launcher;
import outgrow.driver.TemporaryDirectory;

/** {@code outgrow verify}: builds and runs a program twice, with teams of one size. */
public record Verifier(Launcher launcher, Comparison comparison) {
    /** These would put files in the user's directory, or build something other than the two programs. */
    private static final String REFUSED_FLAGS = "-o.*|-[cSE]|-M{1,2}D?|-{1,2}save-temps.*|--no-distribute";

    public record Verdict(int stockStatus, List<Difference> differences) {}

    /** {@code what} is sources and compiler flags. */
    public Verdict verify(List<String> what, List<String> arguments) throws IOException {
        checkBuild(what);
        Path cache = launcher.environment().cache();
        WorkingDirectory original = WorkingDirectory.survey(Path.of("").toAbsolutePath(), cache);
        original.refusePathsInto(arguments);
        // Not in /tmp, which the other nodes of a cluster do not see.
        try (Postponement _ = new Postponement();
                TemporaryDirectory scratch = TemporaryDirectory.within(cache.resolve("verify"))) {
            Run stock = new Run(scratch.path().resolve("stock"));
            Run distributed = new Run(scratch.path().resolve("distributed"));
            Path name = build(what, distributed);
            build(joined(what, List.of("--no-distribute")), stock);
            original.copyTo(stock.workingDirectory());
            original.copyTo(distributed.workingDirectory());
            Path input = saveInput(scratch.path().resolve("input"));

            System.err.printf("outgrow: running with stock OpenMP and a team of %d%n", team());
            int stockStatus = execute(stock, name, program -> joined(List.of(program.toString()), arguments), input);
            System.err.printf("outgrow: running distributed, with -n %d%n", launcher.ranks());
            int status = execute(distributed, name, program -> launcher.command(program, arguments), input);

            List<Difference> differences = new ArrayList<>();
            if (stockStatus != status) {
                differences.add(new Difference("exit status", Integer.toString(stockStatus), Integer.toString(status)));
            }
            differences.addAll(comparison.ofFiles("standard output", stock.output(), distributed.output()));
            differences.addAll(comparison.ofDirectories(stock.workingDirectory(), distributed.workingDirectory()));
            return new Verdict(stockStatus, differences);
        }
    }

    static void checkBuild(List<String> what) {
        if (Language.ofSources(what).isEmpty()) {
            throw Failure.misuse(
                    "no source file among: " + String.join(" ", what),
                    "The program is built more than once, so name its C, C++ or Fortran files.");
        }
        for (String word : what) {
            if (word.matches(REFUSED_FLAGS)) {
                throw Failure.misuse(
                        word + " cannot be used here", "Leave it out: this command decides what is built, and where.");
            }
        }
    }

    /** Returns the program's name. */
    private Path build(List<String> what, Run run) throws IOException {
        return launcher.build(what, Files.createDirectories(run.programs())).getFileName();
    }

    /** Both runs take place at one path, because a program may print its own name or its directory's. */
    private int execute(Run run, Path name, Function<Path, List<String>> command, Path input) throws IOException {
        String team = Long.toString(team());
        Map<String, String> settings = Map.of("OMP_NUM_THREADS", team, "OUTGROW_TEAM", team, "OMP_DYNAMIC", "false");
        Run current = run.movedTo(run.home().resolveSibling("run"));
        int status = current.execute(
                command.apply(current.programs().resolve(name)), settings, input, ProcessBuilder.Redirect.INHERIT);
        current.movedTo(run.home());
        return status;
    }

    private long team() {
        return (long) launcher.ranks() * launcher.threads().orElseThrow();
    }

    /** Nobody wants to type the input before the program has asked for it, so a terminal counts as empty. */
    static Path saveInput(Path file) throws IOException {
        if (StandardStream.INPUT.isTerminal()) {
            return Files.createFile(file);
        }
        System.err.println("outgrow: reading standard input to its end");
        Files.copy(System.in, file);
        return file;
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
