package outgrow.driver;

import java.util.List;
import java.util.stream.Stream;

/** The directories of an installation that the compiler and the dynamic loader would not search by themselves. */
final class SearchPaths {
    private SearchPaths() {}

    /** Naming a standard directory would move it ahead of others. */
    static boolean isUnusual(String directory) {
        return !directory.matches("/usr/(include|lib|lib64|lib/\\w+-linux-gnu)/?");
    }

    static Stream<String> unusualIn(List<String> linkFlags) {
        return linkFlags.stream()
                .filter(flag -> flag.startsWith("-L"))
                .map(flag -> flag.substring(2))
                .filter(SearchPaths::isUnusual);
    }

    /** They let a program find the libraries that it was linked with, without LD_LIBRARY_PATH. */
    static List<String> runPathFlags(List<String> linkFlags) {
        return unusualIn(linkFlags)
                .flatMap(directory -> Stream.of("-Xlinker", "-rpath", "-Xlinker", directory))
                .toList();
    }
}
