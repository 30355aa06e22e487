package outgrow.diagnostics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files and directories that a command leaves for its user. */
public final class Outputs {
    private Outputs() {}

    /** To be called before the work starts. */
    public static void requireWritable(Path file) {
        Path parent = file.toAbsolutePath().resolveSibling(".");
        if (Files.isDirectory(file)) {
            throw unwritable(file, "it is a directory");
        } else if (!Files.isDirectory(parent)) {
            throw unwritable(file, "its directory does not exist");
        } else if (!Files.isWritable(Files.exists(file) ? file : parent)) {
            throw unwritable(file, "permission denied");
        }
    }

    public static Failure unwritable(Path file, String reason) {
        return Failure.misuse(
                "cannot write " + file + ": " + reason,
                "Name a file in a directory that exists and that you may write to.");
    }

    /** Makes it if need be. */
    public static Path directory(Path directory) {
        String reason = "permission denied";
        try {
            if (Files.isWritable(Files.createDirectories(directory))) {
                return directory;
            }
        } catch (IOException e) {
            reason = Failure.reasonFor(e);
        }
        throw Failure.misuse("cannot write in " + directory + ": " + reason, "Name a directory that you may write to.");
    }

    public static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            throw failed(file, e);
        }
    }

    public static Failure failed(Path file, IOException cause) {
        return Failure.of(
                "cannot write " + file + ": " + Failure.reasonFor(cause),
                "Check that you may write there, and that the disk has room.");
    }
}
