package outgrow.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lets flang compile {@code use mpi} and {@code include 'mpif.h'} against an MPI that another compiler built. Its mpi.mod
 * is unreadable, and its MPI_Sizeof names kinds that flang lacks, so both are made from the rest of its mpif.h.
 */
record MpiModule(Environment environment, Path flang) {
    private static final String HEADER = "mpif.h";
    private static final String MODULE = "mpi.mod";

    /** None if this MPI has no Fortran bindings. */
    List<String> includeFlags() throws IOException {
        Mpi mpi = Mpi.find(environment);
        List<String> shown = mpi.commandFor(Language.FORTRAN);
        List<String> own = Stream.concat(mpi.compileFlags().stream(), shown.stream())
                .filter(flag -> flag.startsWith("-I"))
                .toList();
        if (!shown.isEmpty() && shown.getFirst().contains("flang")) {
            return own;
        }
        Optional<Path> header = own.stream()
                .map(flag -> Path.of(flag.substring(2), HEADER))
                .filter(Files::isRegularFile)
                .findFirst();
        if (header.isEmpty()) {
            return List.of();
        }
        Path original = header.orElseThrow();
        Path directory = environment
                .cache()
                .resolve("fortran")
                .resolve(Cache.keyOf(
                        environment,
                        List.of(
                                original,
                                Files.getLastModifiedTime(original),
                                flang,
                                Files.getLastModifiedTime(flang))));
        Cache.provide(environment, directory.resolve(MODULE), scratch -> build(original, scratch, directory));
        return List.of("-I" + directory, "-I" + original.getParent());
    }

    private Path build(Path original, Path scratch, Path directory) throws IOException {
        Files.writeString(
                scratch.resolve(HEADER),
                Files.readString(original, ISO_8859_1).replaceAll("(?im)^ *include .mpif-sizeof.*$", ""),
                ISO_8859_1);
        Path source = Files.writeString(scratch.resolve("mpi.f90"), "module mpi\n  include 'mpif.h'\nend module\n");
        Command.of(flang)
                .with("-w", "-fsyntax-only", "-I" + original.getParent(), "-J", scratch.toString(), source.toString())
                .runOrFail();
        Cache.publish(scratch.resolve(HEADER), directory.resolve(HEADER));
        return scratch.resolve(MODULE);
    }
}
