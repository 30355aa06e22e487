package outgrow.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Pattern;
import outgrow.netcdf.FortranModule;

/** The module behind {@code use netcdf}. flang cannot read the one that comes with gfortran, so ours is built and cached. */
final class FortranNetcdf {
    private static final Pattern USE =
            Pattern.compile("(?i)\\buse\\b[\\s,:\\w]{0,30}\\b(netcdf|typesizes)\\b|#\\s*include");
    private static final String ARCHIVE = "libnetcdf-fortran.a";

    private FortranNetcdf() {}

    /** Building the module takes seconds, so a program that cannot be using it should not wait for that. */
    static boolean mayBeUsedBy(Path source) throws IOException {
        return Files.isRegularFile(source)
                && USE.matcher(Files.readString(source, ISO_8859_1)).find();
    }

    /** What stands for {@code -lnetcdff}. */
    static Path archive(Environment environment, Path flang, boolean distributed) throws IOException {
        return built(environment, flang, distributed).resolve(ARCHIVE);
    }

    /** A source that only uses another module that uses netCDF needs the directory too, but by then it is built. */
    static List<String> includeFlags(Environment environment, Path flang, boolean distributed, Path source)
            throws IOException {
        return List.of("-I"
                + (mayBeUsedBy(source)
                        ? built(environment, flang, distributed)
                        : directory(environment, flang, distributed)));
    }

    private static Path directory(Environment environment, Path flang, boolean distributed) throws IOException {
        List<Object> ingredients =
                List.of(FortranModule.source(), flang, Files.getLastModifiedTime(flang), distributed);
        return environment.cache().resolve("netcdf").resolve(Cache.keyOf(environment, ingredients));
    }

    private static Path built(Environment environment, Path flang, boolean distributed) throws IOException {
        Path directory = directory(environment, flang, distributed);
        if (!Files.exists(directory.resolve(ARCHIVE))) {
            try (TemporaryDirectory scratch = Cache.scratchIn(environment, directory)) {
                build(environment, distributed, scratch.path());
                // The archive comes last, since it tells other compilers that all is there.
                for (String name : List.of("netcdf.mod", "typesizes.mod", ARCHIVE)) {
                    Files.move(scratch.path().resolve(name), directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
                }
            }
        }
        return directory;
    }

    private static void build(Environment environment, boolean distributed, Path scratch) throws IOException {
        String file = Files.writeString(scratch.resolve("netcdf.f90"), FortranModule.source())
                .toString();
        String object = scratch.resolve("netcdf.o").toString();
        String mode = distributed ? "-O0" : CompilerArguments.NO_DISTRIBUTE;
        Compiler.compile(
                environment,
                Language.FORTRAN,
                List.of(
                        mode,
                        CompilerArguments.OWN_NETCDF,
                        "-fPIC",
                        "-J",
                        scratch.toString(),
                        "-c",
                        file,
                        "-o",
                        object));
        Path archiver = Clang.find(environment).tool("ar", environment).orElse(Path.of("ar"));
        Command.of(archiver)
                .with("rcs", scratch.resolve(ARCHIVE).toString(), object)
                .runOrFail();
    }
}
