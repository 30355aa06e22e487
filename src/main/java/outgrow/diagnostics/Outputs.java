package outgrow.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import outgrow.diagnostics.Failure;

/** Writes the files that a command leaves for its user. */
final class Outputs {
    private Outputs() {}

    static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            throw Failure.of("cannot write " + file + ": " + e.getMessage(), "Check that the disk has room.");
        }
    }
}
