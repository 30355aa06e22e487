package outgrow.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import outgrow.diagnostics.Failure;

/** Another program and its arguments. No shell ever sees them. */
public record Command(List<String> words) {
    /** {@code text} is all that the program printed. */
    public record Result(boolean succeeded, String text) {}

    public static Command of(Path program) {
        return new Command(List.of(program.toString()));
    }

    public Command with(List<String> more) {
        List<String> all = new ArrayList<>(words);
        all.addAll(more);
        return new Command(List.copyOf(all));
    }

    public Command with(String... more) {
        return with(List.of(more));
    }

    /** Runs it on the user's terminal. It does not outlive this process. */
    int run() {
        return await(start(new ProcessBuilder(words).inheritIO()));
    }

    /** If the program fails, its own messages and status are the user's. */
    void runOrFail() {
        int status = run();
        if (status != 0) {
            throw Failure.reported(status);
        }
    }

    /** What it prints, if it succeeds. */
    Optional<String> output() {
        Process process = start(new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD));
        try {
            String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            return await(process) == 0 ? Optional.of(text) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs it away from the terminal, and ends it if it takes longer than the limit. */
    public Result capture(Duration limit) throws IOException {
        return captureIn(Path.of("").toAbsolutePath(), limit);
    }

    Result captureIn(Path directory, Duration limit) throws IOException {
        Process process =
                start(new ProcessBuilder(words).directory(directory.toFile()).redirectErrorStream(true));
        process.getOutputStream().close();
        CompletableFuture<Process> exit = process.onExit().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
        var _ = exit.exceptionally(_ -> {
            process.descendants().forEach(ProcessHandle::destroy);
            process.toHandle().destroy();
            return process;
        });
        String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        boolean succeeded = await(process) == 0;
        return exit.isCompletedExceptionally()
                ? new Result(false, "it took longer than " + limit.toSeconds() + " s")
                : new Result(succeeded, text);
    }

    private Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw Failure.of(
                    "cannot run " + words.getFirst() + ": " + e.getMessage(),
                    "`outgrow doctor` shows the tools in use.");
        }
    }

    private static int await(Process process) {
        Thread stopper = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stopper);
        try {
            int status = process.waitFor();
            Runtime.getRuntime().removeShutdownHook(stopper);
            return status;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UncheckedIOException(new InterruptedIOException());
        } catch (IllegalStateException shuttingDown) {
            return process.exitValue();
        }
    }

    /** Quoted so that it can be pasted into a shell. */
    @Override
    public String toString() {
        return words.stream()
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
