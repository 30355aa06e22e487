package outgrow.driver;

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
                .filter(Netcdf::isUnusual)
                .map(directory -> List.of("-isystem", directory))
                .orElse(List.of());
    }

    List<String> linkFlags() {
        return ask("--libs").map(Words::split).orElse(List.of()).stream()
                .filter(flag -> flag.startsWith("-L") && isUnusual(flag.substring(2)))
                .flatMap(flag -> Stream.of(flag, "-Xlinker", "-rpath", "-Xlinker", flag.substring(2)))
                .toList();
    }

    Optional<String> version() {
        return ask("--version");
    }

    private Optional<String> ask(String option) {
        return Command.of(config).with(option).output().filter(answer -> !answer.isEmpty());
    }

    /** Naming a standard directory would move it ahead of others. */
    private static boolean isUnusual(String directory) {
        return !directory.matches("/usr/(include|lib|lib64|lib/\\w+-linux-gnu)/?");
    }
}
