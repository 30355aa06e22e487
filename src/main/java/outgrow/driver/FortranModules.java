package outgrow.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import outgrow.netcdf.FortranModule;

/**
 * The modules behind {@code use netcdf} and {@code use outgrow}, which are built on first use and cached. flang cannot read
 * the netcdf.mod that comes with gfortran.
 */
record FortranModules(Environment environment, Path flang, boolean distributed) {
    /** flang obeys directives in any file, so autoconf finds no need for -cpp. But it defines macros only with that. */
    private static final Pattern PREPROCESSED =
            Pattern.compile("(?m)^\\s*#\\s*(include|if|define)|\\b__(FILE|LINE)__\\b");

    private enum Library {
        NETCDF("netcdf.f90", "netcdf|typesizes"),
        OUTGROW("outgrow.F90", "outgrow");

        final String source;
        final String modules;

        Library(String source, String modules) {
            this.source = source;
            this.modules = modules;
        }

        String archive() {
            return "lib" + source + ".a";
        }

        /** Building takes seconds, so a program that cannot be using it should not wait for that. */
        boolean mayBeUsedBy(String text) {
            return Pattern.compile("(?i)\\buse\\b[\\s,:\\w]{0,30}\\b(" + modules + ")\\b|#\\s*include")
                    .matcher(text)
                    .find();
        }
    }

    static boolean netcdfMayBeUsedBy(Path source) throws IOException {
        return Library.NETCDF.mayBeUsedBy(textOf(source));
    }

    private static String textOf(Path source) throws IOException {
        return Files.isRegularFile(source) ? Files.readString(source, ISO_8859_1) : "";
    }

    /** What stands for {@code -lnetcdff}. */
    Path netcdfArchive() throws IOException {
        return built(Library.NETCDF, directory());
    }

    /** The procedures that do nothing, for a program that is not distributed. Empty if no source has needed them. */
    Optional<Path> outgrowArchive() throws IOException {
        return distributed
                ? Optional.empty()
                : Optional.of(directory().resolve(Library.OUTGROW.archive())).filter(Files::exists);
    }

    /** A source that only uses another module that uses one of ours needs the directory too, but by then it is built. */
    List<String> includeFlags(Path source) throws IOException {
        Path directory = directory();
        String text = textOf(source);
        for (Library library : Library.values()) {
            if (library.mayBeUsedBy(text)) {
                built(library, directory);
            }
        }
        return PREPROCESSED.matcher(text).find() ? List.of("-I" + directory, "-cpp") : List.of("-I" + directory);
    }

    private Path directory() throws IOException {
        List<Object> ingredients =
                List.of(FortranModule.source(), flang, Files.getLastModifiedTime(flang), distributed);
        return environment.cache().resolve("fortran").resolve(Cache.keyOf(environment, ingredients));
    }

    private Path built(Library library, Path directory) throws IOException {
        return Cache.provide(environment, directory.resolve(library.archive()), scratch -> {
            build(library, scratch);
            for (String module : library.modules.split("\\|", -1)) {
                Cache.publish(scratch.resolve(module + ".mod"), directory.resolve(module + ".mod"));
            }
            return scratch.resolve(library.archive());
        });
    }

    private void build(Library library, Path scratch) throws IOException {
        Path file = library == Library.NETCDF
                ? Files.writeString(scratch.resolve(library.source), FortranModule.source())
                : environment.includeDirectory().resolve(library.source);
        String object = scratch.resolve("module.o").toString();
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
                        file.toString(),
                        "-o",
                        object));
        Path archiver = Clang.find(environment).tool("ar", environment).orElse(Path.of("ar"));
        Command.of(archiver)
                .with("rcs", scratch.resolve(library.archive()).toString(), object)
                .runOrFail();
    }
}
