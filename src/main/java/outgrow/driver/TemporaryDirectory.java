package outgrow.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

public record TemporaryDirectory(Path path) implements AutoCloseable {
    public static TemporaryDirectory create() throws IOException {
        return within(Path.of(System.getenv().getOrDefault("TMPDIR", System.getProperty("java.io.tmpdir"))));
    }

    /** For a program that is built only to be run. Not in /tmp, which the other nodes of a cluster do not see. */
    public static TemporaryDirectory forPrograms(Environment environment) {
        return Cache.scratchIn(environment, environment.cache().resolve("programs"));
    }

    public static TemporaryDirectory within(Path parent) throws IOException {
        return new TemporaryDirectory(Files.createTempDirectory(Files.createDirectories(parent), "outgrow-")
                .toAbsolutePath());
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
