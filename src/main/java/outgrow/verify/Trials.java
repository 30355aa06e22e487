package outgrow.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.driver.Launcher;
import outgrow.driver.TemporaryDirectory;

/** Builds one program in several ways, and compares each run with the first. Each run has a fresh copy of the working directory. */
public final class Trials implements AutoCloseable {
    /** {@code errors} is standard error, and {@code difference} says how the run departs from the first. */
    public record Result(int status, String errors, Optional<String> difference) {}

    private final Launcher launcher;
    private final Comparison comparison;
    private final List<String> what;
    private final List<String> arguments;
    private final WorkingDirectory original;
    private final Postponement postponement;
    private final TemporaryDirectory scratch;
    private final Path input;
    private Optional<Run> first = Optional.empty();

    /** {@code what} is sources and compiler flags. */
    public Trials(Launcher launcher, Comparison comparison, List<String> what, List<String> arguments)
            throws IOException {
        this.launcher = launcher;
        this.comparison = comparison;
        this.what = what;
        this.arguments = arguments;
        Verifier.checkBuild(what);
        Path cache = launcher.environment().cache();
        original = WorkingDirectory.survey(Path.of("").toAbsolutePath(), cache);
        original.refusePathsInto(arguments);
        postponement = new Postponement();
        scratch = TemporaryDirectory.within(cache.resolve("verify"));
        input = Verifier.saveInput(scratch.path().resolve("input"));
    }

    public Path newDirectory() throws IOException {
        return Files.createTempDirectory(scratch.path(), "trial");
    }

    public Path build(List<String> moreFlags) throws IOException {
        return launcher.build(Stream.concat(what.stream(), moreFlags.stream()).toList(), newDirectory());
    }

    /** Without {@code distributed}, one process gets the threads of all ranks. */
    public Result run(Path program, boolean distributed) throws IOException {
        try (TemporaryDirectory home =
                new TemporaryDirectory(Files.createDirectory(scratch.path().resolve("run")))) {
            Run run = new Run(Files.createDirectory(home.path().resolve("now")));
            original.copyTo(run.workingDirectory());
            Path errors = home.path().resolve("errors");
            int status = run.execute(
                    distributed
                            ? launcher.command(program, arguments)
                            : Stream.concat(Stream.of(program.toString()), arguments.stream())
                                    .toList(),
                    Map.of(
                            "OMP_NUM_THREADS",
                            Integer.toString(
                                    launcher.ranks() * launcher.threads().orElse(1))),
                    input,
                    Redirect.to(errors.toFile()));
            Optional<String> difference = Optional.empty();
            if (first.isPresent()) {
                difference = Stream.concat(
                                comparison
                                        .ofFiles("standard output", first.get().output(), run.output())
                                        .stream(),
                                comparison
                                        .ofDirectories(first.get().workingDirectory(), run.workingDirectory())
                                        .stream())
                        .findFirst()
                        .map(found -> found.place() + " has '" + found.distributed() + "' in place of '" + found.stock()
                                + "'");
            } else {
                first = Optional.of(run.movedTo(scratch.path().resolve("first")));
            }
            return new Result(status, new String(Files.readAllBytes(errors), UTF_8), difference);
        }
    }

    @Override
    public void close() throws IOException {
        try (postponement) {
            scratch.close();
        }
    }
}
