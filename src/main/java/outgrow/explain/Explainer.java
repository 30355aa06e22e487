package outgrow.explain;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.driver.Command;
import outgrow.driver.Compilation;
import outgrow.driver.Environment;
import outgrow.driver.Language;
import outgrow.driver.TemporaryDirectory;

/** Runs the front end again with full debug information, and the passes with a listener. */
public final class Explainer {
    /** {@code complaint} is what the compiler or the passes said, if there are no findings. */
    private record Attempt(Compilation compilation, Optional<Findings> findings, String complaint) {}

    private static final int FRAMES_OF_FAULT = 6;

    private Explainer() {}

    /** For a program, a shared library or an object. What cannot be explained gives a warning. */
    public static Explanation ofProgram(Environment environment, Path programOrLibrary) throws IOException {
        List<String> warnings = new ArrayList<>();
        List<Compilation> usable = new ArrayList<>();
        for (Compilation compilation : recordedIn(programOrLibrary, warnings)) {
            Path source = compilation.source();
            if (!Files.isRegularFile(source)) {
                warnings.add(source + " is gone, so it is left out. Put it back, or rebuild the program.");
            } else if (compilation.hasChanged()) {
                warnings.add(source + " has changed since it was compiled, so it is left out. Rebuild the program.");
            } else {
                usable.add(compilation);
            }
        }
        List<Attempt> attempts = attemptAll(environment, usable);
        attempts.stream()
                .filter(attempt -> attempt.findings().isEmpty())
                .map(attempt -> attempt.compilation().source() + " cannot be explained, so it is left out: "
                        + firstError(attempt.complaint()))
                .forEach(warnings::add);
        return summaryOf(attempts, warnings);
    }

    /** For sources and compiler flags, with -O2 unless they say otherwise. Errors in a source are the user's to see. */
    public static Explanation ofSources(Environment environment, List<String> words) throws IOException {
        List<String> commandLine = new ArrayList<>(List.of("-O2"));
        commandLine.addAll(words);
        List<Attempt> attempts = attemptAll(environment, Compilation.of(commandLine));
        List<Attempt> failed = attempts.stream()
                .filter(attempt -> attempt.findings().isEmpty())
                .toList();
        if (!failed.isEmpty()) {
            failed.forEach(attempt -> System.err.println(attempt.complaint().strip()));
            throw Failure.of(
                    failed.getFirst().compilation().words().getLast() + " cannot be explained",
                    "Mend the errors above. Give the flags of your build, such as -I and -D, and the sources of the Fortran modules that it uses.");
        }
        return summaryOf(attempts, List.of());
    }

    private static List<Compilation> recordedIn(Path file, List<String> warnings) {
        try {
            List<Compilation> all = Compilation.recordedIn(file);
            if (all.isEmpty()) {
                warnings.add(
                        file
                                + " does not say how it was compiled. Build it with `outgrow cc`, `c++` or `fc`, without -flto, and do not strip it.");
            }
            return all;
        } catch (IOException e) {
            warnings.add("cannot read " + file + ": " + (Files.exists(file) ? e.getMessage() : "it does not exist")
                    + ". Rebuild it.");
            return List.of();
        }
    }

    private static Explanation summaryOf(List<Attempt> attempts, List<String> warnings) {
        List<Attempt> done = attempts.stream()
                .filter(attempt -> attempt.findings().isPresent())
                .toList();
        return Summary.of(
                done.stream().flatMap(attempt -> attempt.findings().stream()).toList(),
                done.stream()
                        .map(attempt -> attempt.compilation().source().toString())
                        .distinct()
                        .toList(),
                warnings);
    }

    /** A Fortran file may need the module that another has yet to write, so those that fail get further rounds. */
    private static List<Attempt> attemptAll(Environment environment, List<Compilation> compilations)
            throws IOException {
        Map<Integer, Attempt> attempts = new LinkedHashMap<>();
        try (TemporaryDirectory scratch = TemporaryDirectory.create()) {
            List<Integer> pending =
                    IntStream.range(0, compilations.size()).boxed().toList();
            for (boolean progress = true; progress && !pending.isEmpty(); ) {
                List<Attempt> round = pending.parallelStream()
                        .map(i -> attempt(
                                environment, compilations.get(i), scratch.path().resolve(i + ".bc")))
                        .toList();
                for (int i = 0; i < round.size(); i++) {
                    attempts.put(pending.get(i), round.get(i));
                }
                progress = round.stream().anyMatch(attempt -> attempt.findings().isPresent());
                pending = attempts.entrySet().stream()
                        .filter(entry -> mayLackModule(entry.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
            }
        }
        return List.copyOf(attempts.values());
    }

    private static boolean mayLackModule(Attempt attempt) {
        return attempt.findings().isEmpty() && attempt.compilation().sourceLanguage() == Language.FORTRAN;
    }

    private static Attempt attempt(Environment environment, Compilation compilation, Path lowered) {
        try {
            Command.Result result = compilation.lower(environment, lowered);
            if (!result.succeeded()) {
                return new Attempt(compilation, Optional.empty(), result.text());
            }
            return new Attempt(compilation, Optional.of(Findings.of(compilation, lowered)), "");
        } catch (Failure refusal) {
            return new Attempt(compilation, Optional.empty(), String.valueOf(refusal.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException fault) {
            // One file's fault must not cost the profile of a long run.
            String where = Stream.of(fault.getStackTrace())
                    .limit(FRAMES_OF_FAULT)
                    .toList()
                    .toString();
            return new Attempt(
                    compilation,
                    Optional.empty(),
                    "outgrow: error: internal fault; please report it: " + fault + " " + where);
        }
    }

    private static String firstError(String complaint) {
        return complaint
                .lines()
                .filter(line -> line.contains("error"))
                .findFirst()
                .orElse(complaint)
                .strip();
    }
}
