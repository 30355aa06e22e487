package outgrow.driver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** Links the runtime of {@code --check-types} into a program that is not distributed. */
final class TypeChecker {
    static final String DIRECTORY = "typecheck";
    static final String MPI_LAYER = "typecheck/mpi";

    /** A shared library finds the checker in its program, which goes on using the library's descriptions. */
    static final List<String> LIBRARY_FLAGS = List.of("-Wl,-z,undefs,-z,nodelete");

    private static final List<String> SOURCES = List.of(
            DIRECTORY, "base/settings.c", "base/rules.c", "base/sizes.c", "base/counter_choice.c", "base/report.c");
    private static final String ONLY_DISTRIBUTED = "typecheck/distributed.c";

    private TypeChecker() {}

    /** Makefiles often give the link none of the compiler's flags, so the objects are asked too. */
    static boolean isWantedBy(CompilerArguments arguments) {
        List<Compilation> checked = arguments.wordsOf(CompilerArguments.Kind.LINK).stream()
                .filter(word -> word.matches("[^-].*\\.(o|so)"))
                .flatMap(TypeChecker::checkedIn)
                .toList();
        checked.stream()
                .filter(each -> each.distributes() != arguments.distributes())
                .findFirst()
                .ifPresent(odd -> {
                    throw Failure.misuse(
                            odd.words().getLast() + " was compiled " + (odd.distributes() ? "without" : "with")
                                    + " --no-distribute, unlike this link",
                            "Give that flag to every compile and to the link, or to none.");
                });
        return arguments.checksTypes() || !checked.isEmpty();
    }

    private static Stream<Compilation> checkedIn(String object) {
        try {
            return Compilation.recordedIn(Path.of(object)).stream().filter(Compilation::checksTypes);
        } catch (IOException e) {
            return Stream.empty(); // The linker will say what is wrong with it.
        }
    }

    static List<String> programFlags(Environment environment, Clang clang, Mpi mpi) throws IOException {
        Path sources = environment.home().resolve("runtime");
        Command compile = clang.command()
                .with(
                        "-std=c11",
                        "-D_GNU_SOURCE",
                        "-O2",
                        "-fPIC",
                        "-fvisibility=hidden",
                        "-fno-builtin",
                        "-I" + sources)
                .with(mpi.compileFlags());
        Path object = new CachedObject(environment, clang, mpi)
                .of(
                        "outgrow-types.o",
                        compile,
                        file -> SOURCES.stream().map(sources::resolve).anyMatch(file::startsWith)
                                && !file.endsWith(ONLY_DISTRIBUTED));
        // Libraries that are opened later must find the hooks and the wrappers too.
        return List.of(
                object.toString(),
                "-Wl,--export-dynamic-symbol=outgrow_*,--export-dynamic-symbol=*MPI_*",
                "-pthread",
                "-ldl");
    }
}
