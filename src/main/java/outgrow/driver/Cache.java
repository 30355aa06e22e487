package outgrow.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** Where things are kept that are built on first use. */
final class Cache {
    private Cache() {}

    /** Names a directory after the ingredients and the runtime's sources, which compiled code must match. */
    static String keyOf(Environment environment, List<Object> ingredients) throws IOException {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        digest.update(ingredients.toString().getBytes(UTF_8));
        for (Path file : runtimeFiles(environment)) {
            digest.update(Files.readAllBytes(file));
        }
        return HexFormat.of().formatHex(digest.digest(), 0, 10);
    }

    /** Tells the codec where set-up puts the libraries that it installs from conda-forge. */
    static String installedLibrariesFlag(Environment environment) {
        return Clang.pathMacro("INSTALLED_LIBRARIES", environment.cache().resolve("tools/lib"));
    }

    static List<Path> runtimeFiles(Environment environment) throws IOException {
        try (Stream<Path> all = Files.walk(environment.home().resolve("runtime"))) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    /** Builds in an empty directory, and returns the finished file. */
    interface Recipe {
        Path build(Path scratch) throws IOException;
    }

    /**
     * Returns the product, after building it if it is missing. Of the many compilers that {@code make -j} starts, one
     * builds and the others wait. Nobody sees half a product, even where the file system has no locks.
     */
    static synchronized Path provide(Environment environment, Path product, Recipe recipe) throws IOException {
        if (Files.exists(product)) {
            return product;
        }
        try (TemporaryDirectory scratch = scratchIn(environment, product.resolveSibling(""));
                FileChannel lock = FileChannel.open(
                        product.resolveSibling("." + product.getFileName() + ".lock"), CREATE, WRITE)) {
            awaitTurn(lock);
            if (!Files.exists(product)) {
                publish(recipe.build(scratch.path()), product);
            }
        }
        return product;
    }

    /** For what belongs with a product. The product comes last, so it tells that all is there. */
    static void publish(Path file, Path place) throws IOException {
        Files.move(file, place, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void awaitTurn(FileChannel lock) {
        try {
            lock.lock();
        } catch (IOException _) {
            // Lustre is often mounted without locks. Each compiler then builds its own.
        }
    }

    static TemporaryDirectory scratchIn(Environment environment, Path directory) {
        try {
            return TemporaryDirectory.within(directory);
        } catch (IOException e) {
            throw Failure.of(
                    "cannot write to the cache " + environment.cache() + ": " + e.getMessage(),
                    "Set OUTGROW_CACHE to a directory that you may write to.");
        }
    }
}
