package outgrow.verify;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import outgrow.diagnostics.Failure;

/** A directory with all that belongs to one of the two runs. */
record Run(Path home) {
    private static final int INTERRUPTED = 130;

    Path programs() {
        return home.resolve("bin");
    }

    Path workingDirectory() {
        return home.resolve("work");
    }

    Path output() {
        return home.resolve("output");
    }

    Run movedTo(Path newHome) throws IOException {
        return new Run(Files.move(home, newHome));
    }

    /** Returns the exit status. */
    int execute(List<String> command, Map<String, String> settings, Path input, Redirect errors) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(workingDirectory().toFile())
                .redirectInput(input.toFile())
                .redirectOutput(output().toFile())
                .redirectError(errors);
        builder.environment().putAll(settings);
        builder.environment().put("PWD", workingDirectory().toString());
        builder.environment().remove("OUTGROW_METRICS"); // a file that only one run would write
        Process process = builder.start();
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            process.destroy();
            process.onExit().join();
            throw Failure.reported(INTERRUPTED);
        }
    }
}
