package outgrow.checkpoint;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file of a generation is missing or not as it was written. */
final class Damage extends IOException {
    private static final long serialVersionUID = 1;

    Damage(Path file, String what) {
        super(file + " " + what);
    }

    static Damage of(Path file, IOException cause) {
        return cause instanceof Damage damage
                ? damage
                : new Damage(
                        file,
                        cause instanceof NoSuchFileException ? "is missing" : "cannot be read: " + cause.getMessage());
    }
}
