package outgrow.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Several compilers may build the same thing at once, so each works apart and then moves its result into place. */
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
