package outgrow.grid;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Configurations of format version 1, which stand for users' stored files and must never change. */
final class Samples {
    /** 3 levels of 4 rows with a halo, and 6 periodic columns. */
    static final String BOX = read("grid.toml");

    /** 5 cells and 5 edges with tables, on 2 levels. */
    static final String RING = read("ring.toml");

    private Samples() {}

    private static String read(String name) {
        try {
            return Files.readString(Path.of("src/test/resources/formats/grid-1", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
