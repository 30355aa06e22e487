package outgrow.driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;

/** An MPI installation, as its compiler wrapper describes it. */
record Mpi(Path wrapper, List<String> compileFlags, List<String> linkFlags) {
    static Mpi find(Environment environment) {
        Path wrapper = environment
                .override("OUTGROW_MPICC")
                .or(() -> environment.program("mpicc"))
                .orElseThrow(
                        () -> Failure.of(
                                "mpicc was not found",
                                "Load your cluster's MPI module, set OUTGROW_MPICC, or run: apt-get install libopenmpi-dev openmpi-bin"));
        String shown = Command.of(wrapper)
                .with("-show")
                .output()
                .orElseThrow(() -> Failure.of(
                        "`" + wrapper + " -show` failed", "Set OUTGROW_MPICC to the mpicc of Open MPI or MPICH."));
        return of(wrapper, Words.split(shown));
    }

    /** Keeps what finds headers and libraries. The rest is for the wrapper's own compiler. */
    static Mpi of(Path wrapper, List<String> shown) {
        List<String> compile = new ArrayList<>();
        List<String> link = new ArrayList<>();
        for (int i = 1; i < shown.size(); i++) {
            String flag = shown.get(i);
            if ((flag.equals("-Xlinker") || flag.equals("-isystem")) && i + 1 < shown.size()) {
                (flag.equals("-Xlinker") ? link : compile).addAll(shown.subList(i, ++i + 1));
            } else if (flag.startsWith("-I") || flag.startsWith("-D")) {
                compile.add(flag);
            } else if (Stream.of("-L", "-l", "-Wl,").anyMatch(flag::startsWith) || flag.endsWith(".so")) {
                link.add(flag);
            }
        }
        // conda-forge's MPICH gives no run path. Debian's libraries, in /usr/lib, need none.
        if (link.stream().noneMatch(flag -> flag.contains("rpath") || flag.startsWith("-L/usr/lib/"))) {
            link.addAll(SearchPaths.runPathFlags(link));
        }
        return new Mpi(wrapper, List.copyOf(compile), List.copyOf(link));
    }

    /** What its wrapper for another language runs. Empty if it has none. */
    List<String> commandFor(Language language) {
        return Optional.of(wrapper.resolveSibling(wrapper.getFileName()
                        .toString()
                        .replace("mpicc", language == Language.FORTRAN ? "mpifort" : "mpicxx")))
                .filter(other -> language != Language.C && !other.equals(wrapper) && Files.isExecutable(other))
                .flatMap(other -> Command.of(other).with("-show").output())
                .map(Words::split)
                .orElse(List.of());
    }

    /** The libraries behind mpi.h's classes, or behind mpif.h, which any Fortran compiler can call. */
    List<String> bindingFlags(Language language) {
        List<String> shown = commandFor(language);
        boolean isFlangs = !shown.isEmpty() && shown.getFirst().contains("flang");
        return of(wrapper, shown).linkFlags().stream()
                .filter(flag -> isFlangs || flag.startsWith("-L") || flag.matches("-lmpi(_mpifh|(ch)?fort|(_|ch)?cxx)"))
                .toList();
    }

    /** The launcher that belongs to this installation comes before any other. */
    Path launcher(Environment environment) {
        return environment
                .override("OUTGROW_MPIRUN")
                .or(() -> environment
                        .program(wrapper.resolveSibling(
                                        wrapper.getFileName().toString().replace("mpicc", "mpirun"))
                                .toString())
                        .filter(sibling -> !sibling.equals(wrapper)))
                .or(() -> environment.program("mpirun"))
                .or(() -> environment.program("mpiexec"))
                .orElseThrow(
                        () -> Failure.of(
                                "mpirun was not found",
                                "Set OUTGROW_MPIRUN, or build with `outgrow cc` and start the program with your cluster's launcher."));
    }

    static Optional<String> versionOf(Path launcher) {
        return Command.of(launcher)
                .with("--version")
                .output()
                .flatMap(text -> text.replaceFirst("^HYDRA build details:\\s*Version:\\s*", "Hydra ")
                        .lines()
                        .findFirst());
    }
}
