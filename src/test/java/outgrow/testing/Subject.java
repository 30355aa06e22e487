package outgrow.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A program built twice: by Outgrow, and with stock OpenMP, which is the oracle. */
public record Subject(Path distributed, Path stock) {
    private static final Map<List<String>, Subject> BUILT = new HashMap<>();

    /** {@code source} is relative to the repository. Each is built once for all tests. */
    public static Subject of(String source, String optimisation) {
        return BUILT.computeIfAbsent(List.of(source, optimisation), _ -> {
            Path file = Shell.ROOT.resolve(source);
            String name = file.getFileName().toString().replaceFirst("\\.\\w+$", "");
            Shell shell = Shell.in(
                    Shell.BUILT.resolve(file.getParent().getFileName() + "-" + file.getFileName() + optimisation));
            boolean usesNetcdf = source.contains("/netcdf/")
                    || List.of("history", "shallow_water", "model", "saver", "habits")
                            .contains(name);
            List<String> libraries = !usesNetcdf
                    ? List.of("-lm")
                    : source.matches(".*\\.c(pp)?")
                            ? List.of("-lm", "-lnetcdf")
                            : List.of("-I/usr/include", "-lnetcdff");
            String compiler = source.endsWith(".c") ? "cc" : source.endsWith(".cpp") ? "c++" : "fc";
            shell.outgrow(compiler, optimisation, file, "-o", name, libraries).expectSuccess();
            shell.outgrow(compiler, "--no-distribute", optimisation, file, "-o", name + ".stock", libraries)
                    .expectSuccess();
            return new Subject(
                    shell.directory().resolve(name), shell.directory().resolve(name + ".stock"));
        });
    }

    public static Subject of(String source) {
        return of(source, "-O2");
    }

    /** Checks output, exit status and written files against stock OpenMP with a team of the same size. */
    public void assertAgrees(Shell shell, int ranks, int team, Object... arguments) {
        Shell oracle = Shell.in(shell.directory().resolve("stock")).with("OMP_NUM_THREADS", team);
        Shell ours = new Shell(Shell.in(shell.directory().resolve("ours")).directory(), shell.settings(), "");
        Outcome expected = oracle.run(stock, List.of(arguments));
        Outcome actual =
                (team == ranks ? ours : ours.with("OUTGROW_TEAM", team)).mpirun(ranks, distributed, List.of(arguments));
        assertThat(expected.out()).isNotEmpty();
        assertThat(actual.out()).as(actual.err()).isEqualTo(expected.out());
        assertThat(actual.status()).as(actual.err()).isEqualTo(expected.status());
        assertThat(filesIn(ours)).isEqualTo(filesIn(oracle));
    }

    /** netCDF files count by content, since HDF5 stores the time of writing. */
    public static Map<String, String> filesIn(Shell shell) {
        Map<String, String> digests = new TreeMap<>();
        try (Stream<Path> files = Files.list(shell.directory())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = file.getFileName().toString();
                int hash = name.endsWith(".nc")
                        ? shell.run("ncdump", "-p", "9,17", name)
                                .expectSuccess()
                                .hashCode()
                        : Arrays.hashCode(Files.readAllBytes(file));
                digests.put(name, HexFormat.of().toHexDigits(hash));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return digests;
    }
}
