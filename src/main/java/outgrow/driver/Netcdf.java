package outgrow.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A netCDF installation, as its nc-config describes it. Programs that do not use netCDF need none. */
record Netcdf(Path config) {
    static Optional<Netcdf> find(Environment environment) {
        return environment
                .override("OUTGROW_NC_CONFIG")
                .or(() -> environment.program("nc-config"))
                .map(Netcdf::new);
    }

    /** After the user's own directories, but before the system's, which may hold another netCDF. */
    List<String> compileFlags() {
        return ask("--includedir")
                .filter(SearchPaths::isUnusual)
                .map(directory -> List.of("-isystem", directory))
                .orElse(List.of());
    }

    List<String> linkFlags() {
        List<String> given = ask("--libs").map(Words::split).orElse(List.of());
        return Stream.concat(
                        SearchPaths.unusualIn(given).map(directory -> "-L" + directory),
                        SearchPaths.runPathFlags(given).stream())
                .toList();
    }

    /** The runtime's netCDF layer needs 4.9. A program that uses an older one has its calls made on rank 0 as they are. */
    boolean isRecent() {
        return version()
                .filter(text -> text.matches("netCDF (4\\.(9|\\d\\d)|[5-9]).*"))
                .isPresent();
    }

    /** Debian keeps its parallel builds, which are for its own Open MPI, apart from the one that nc-config describes. */
    Optional<Path> parallelLibrary(Mpi mpi, Environment environment) {
        boolean debian = environment.get("OUTGROW_NC_CONFIG").isEmpty()
                && !SearchPaths.isUnusual(
                        config.resolveSibling("../lib").normalize().toString());
        return mpi.linkFlags().stream()
                .filter(flag -> debian && flag.matches("-L/usr/lib/[\\w-]+/openmpi/lib"))
                .flatMap(flag -> Stream.of("pnetcdf", "mpi")
                        .map(build -> Path.of(flag.substring(2), "../../libnetcdf_" + build + ".so")
                                .normalize()))
                .filter(Files::exists)
                .findFirst();
    }

    boolean hasFortranLibrary() {
        return ask("--libdir")
                .filter(directory -> Files.exists(Path.of(directory, "libnetcdff.so")))
                .isPresent();
    }

    /** In words, for the doctor. */
    String parallelFormats(Mpi mpi, Environment environment) {
        Optional<Path> debian = parallelLibrary(mpi, environment);
        boolean hdf5 = debian.isPresent() || ask("--has-parallel4").equals(Optional.of("yes"));
        boolean classic = debian.map(library -> library.toString().contains("pnetcdf"))
                .orElseGet(() -> ask("--has-pnetcdf").equals(Optional.of("yes")));
        return (hdf5 && classic
                        ? "parallel for all formats"
                        : hdf5 || classic
                                ? "parallel for " + (hdf5 ? "netCDF-4" : "classic formats") + " only"
                                : "serial only; see `outgrow help netcdf`")
                + debian.map(library -> ", through " + library).orElse("");
    }

    Optional<String> version() {
        return ask("--version");
    }

    private Optional<String> ask(String option) {
        return Command.of(config).with(option).output().filter(answer -> !answer.isEmpty());
    }
}
