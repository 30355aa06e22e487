package outgrow.compress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import outgrow.testing.Shell;

/** The C API. */
class CodecTest {
    private static final Path PROGRAMS = Shell.ROOT.resolve("src/test/c/codec");
    private static final Path SAMPLES = Shell.ROOT.resolve("src/test/resources/formats/codec-1");

    @TempDir
    Path directory;

    private static List<Path> filesIn(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void noValueBreaksItsBound() {
        Shell shell = Shell.in(directory);
        String flags = shell.outgrow("env", "--codec-flags").expectSuccess().strip();
        shell.clang("-O2", PROGRAMS.resolve("properties.c"), List.of(flags.split(" ")), "-lm")
                .expectSuccess();
        assertThat(shell.run("./a.out", 0, 1500).out()).isEqualTo("0 faults\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2 -march=native -ffast-math"})
    void version1DecodesToTheSameBitsWithAnyFlags(String flags) throws IOException {
        Shell shell = Shell.in(directory);
        Path codec = Shell.ROOT.resolve("runtime/codec/bounded");
        List<String> options = List.of("-w", "-D_GNU_SOURCE", "-I" + codec, "-I" + Shell.ROOT.resolve("runtime"));
        shell.clang(List.of(flags.split(" ")), options, PROGRAMS.resolve("digest.c"), filesIn(codec, ".c"), "-lm")
                .expectSuccess();
        assertThat(shell.run("./a.out", filesIn(SAMPLES, ".ogz")).expectSuccess())
                .isEqualTo(Files.readString(SAMPLES.resolve("digests.txt")));
    }
}
