package outgrow.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a program's link names netCDF, and what must change so that the runtime's netCDF layer finds the library. */
record NetcdfLink(List<String> inputs) {
    private static final Pattern ANY = Pattern.compile("(-l|(.*/)?lib)netcdf(f|_[\\w+]+|-cxx4)?(\\.so[.\\d]*)?");
    private static final Pattern C_LIBRARY = Pattern.compile("(-l|(.*/)?lib)netcdf(_mpi|_pnetcdf)?(\\.so[.\\d]*)?");

    boolean namesLibrary() {
        return inputs.stream().anyMatch(ANY.asMatchPredicate())
                && inputs.stream().noneMatch(word -> word.endsWith("libnetcdf.a"));
    }

    /**
     * The runtime defines netCDF's functions itself, so the linker must be told that the library is needed. The system's
     * serial one gives way to {@code parallel}; one that the user has chosen stays.
     */
    List<String> inputsWith(Optional<Path> parallel) {
        Optional<String> named =
                inputs.stream().filter(C_LIBRARY.asMatchPredicate()).findFirst();
        Optional<Path> substitute = parallel.filter(_ -> isTheSystems(named.orElse("-lnetcdf")));
        String library = substitute.map(Path::toString).or(() -> named).orElse("-lnetcdf");
        return Stream.concat(
                        Stream.of("-Wl,--push-state,--no-as-needed", library, "-Wl,--pop-state"),
                        inputs.stream().filter(C_LIBRARY.asMatchPredicate().negate()))
                .toList();
    }

    private boolean isTheSystems(String library) {
        if (!library.startsWith("-l")) {
            return !SearchPaths.isUnusual(library.replaceFirst("/libnetcdf\\.so[.\\d]*$", ""));
        }
        return library.equals("-lnetcdf") && !finds("libnetcdf.so");
    }

    /** Whether a file is in a directory of the user's own that {@code -L} names. */
    boolean finds(String file) {
        return IntStream.range(0, inputs.size())
                .filter(i -> inputs.get(i).startsWith("-L"))
                .mapToObj(i -> inputs.get(i).length() > 2 || i + 1 == inputs.size()
                        ? inputs.get(i).substring(2)
                        : inputs.get(i + 1))
                .anyMatch(directory -> SearchPaths.isUnusual(directory) && Files.exists(Path.of(directory, file)));
    }
}
