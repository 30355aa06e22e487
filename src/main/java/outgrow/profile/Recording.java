package outgrow.profile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import outgrow.driver.Command;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import outgrow.driver.Launcher;
import outgrow.driver.MpiTracer;
import outgrow.driver.Tools;
import outgrow.profile.trace.Trace;

/** Runs a program with tracing on. The directory gets a trace for each rank count, and the program if it is built here. */
public record Recording(Environment environment, Path directory) {
    private static final String TRACE = "trace-";

    /** The traces in a directory, or the directory itself if it is one, by rising rank count. */
    public static List<Path> tracesIn(Path directory) throws IOException {
        if (Trace.isIn(directory)) {
            return List.of(directory);
        }
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry ->
                            String.valueOf(entry.getFileName()).matches(TRACE + "\\d{1,9}") && Trace.isIn(entry))
                    .sorted(Comparator.comparingInt(entry ->
                            Integer.parseInt(String.valueOf(entry.getFileName()).substring(TRACE.length()))))
                    .toList();
        }
    }

    /** {@code what} is one program, or else sources and compiler flags. */
    public Path prepare(List<String> what) throws IOException {
        Launcher launcher = new Launcher(environment, 1, OptionalInt.empty());
        if (Language.ofSources(what).isEmpty()) {
            return launcher.existingProgram(what);
        }
        List<String> flags = new ArrayList<>(what);
        if (!what.contains("--no-distribute")) {
            flags.add("--profile");
        }
        return launcher.build(
                flags, Files.createDirectories(directory.toAbsolutePath().resolve("program")));
    }

    /** Removes trace files and nothing else. */
    public void removeOldTraces() throws IOException {
        for (Path trace : tracesIn(directory)) {
            try (Stream<Path> files = Files.list(trace)) {
                for (Path file : files.filter(
                                name -> String.valueOf(name.getFileName()).matches("\\d+\\.trace"))
                        .toList()) {
                    Files.delete(file);
                }
            }
            trace.toFile().delete(); // if it is empty
        }
    }

    /** Returns the program's exit status. */
    public int run(Path program, int ranks, OptionalInt threads, List<String> arguments) throws IOException {
        List<String> settings = new ArrayList<>(
                List.of("OUTGROW_TRACE=" + directory.toAbsolutePath().resolve(TRACE + ranks)));
        Stream.of("OUTGROW_TRACE_LIMIT", "OUTGROW_COUNTERS")
                .filter(environment.variables()::containsKey)
                .forEach(name ->
                        settings.add(name + "=" + environment.variables().get(name)));
        if (mayCallMpiItself(program)) {
            settings.addAll(MpiTracer.settings(environment));
        }
        return new Launcher(environment, ranks, threads).runWith(settings, program, arguments);
    }

    /** Outgrow's runtime brings its own allocator, and traces itself. */
    private boolean mayCallMpiItself(Path program) throws IOException {
        Optional<Command> nm = new Tools(environment).binaryTool("nm");
        if (nm.isEmpty()) {
            return false;
        }
        Command.Result symbols = nm.get().with("--dynamic", program.toString()).capture(Duration.ofMinutes(1));
        return symbols.text().lines().noneMatch(line -> line.endsWith(" W pvalloc"));
    }
}
