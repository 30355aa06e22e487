package outgrow.generator;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import outgrow.testing.Outcome;
import outgrow.testing.Shell;

/** One way to build and run generated programs, to be compared with stock OpenMP and a team of the same size. */
record Trial(String optimisation, int ranks, int team, String schedule, boolean withMprotect, String overlap) {
    static final String SOURCE = "generated.c";

    static Trial random(Dice dice) {
        record Job(int ranks, int team) {}
        Job job = dice.among(List.of(new Job(2, 2), new Job(2, 2), new Job(3, 3), new Job(2, 4), new Job(2, 3)));
        return new Trial(
                dice.among("-O0", "-O2", "-O2"),
                job.ranks(),
                job.team(),
                dice.among("static", "static,3", "dynamic,5", "guided"),
                dice.oneIn(4),
                dice.among("always", "never"));
    }

    /** What went wrong, if anything did. The files stay in {@code directory}. */
    Optional<String> disagreement(Path directory, List<Long> seeds) {
        Shell shell = Shell.in(directory).with("OMP_SCHEDULE", schedule);
        Path source = shell.write(SOURCE, "// " + this + "\n" + Generator.source(seeds));
        try {
            String expected = stockOutput(shell, source);
            String actual = distributedOutput(shell, source);
            return actual.equals(expected) && expected.lines().count() == seeds.size()
                    ? Optional.empty()
                    : Optional.of("stock OpenMP printed\n" + expected + "but Outgrow printed\n" + actual);
        } catch (AssertionError failedOrRanOutOfTime) {
            return Optional.of(failedOrRanOutOfTime.getMessage());
        }
    }

    /** The answer does not depend on optimisation, which would take most of the time. */
    private String stockOutput(Shell shell, Path source) {
        succeed("the stock build", shell.outgrow("cc", "--no-distribute", "-O0", source, "-o", "stock"));
        Shell oracle = shell.with("OMP_NUM_THREADS", team).with("OMP_WAIT_POLICY", "passive");
        return succeed("the stock run", oracle.run(source.resolveSibling("stock")));
    }

    private String distributedOutput(Shell shell, Path source) {
        succeed("the build", shell.outgrow("cc", optimisation, source, "-o", "distributed"));
        Shell ours = (withMprotect ? shell.with("OUTGROW_PAGES", "mprotect") : shell).with("OUTGROW_TEAM", team);
        return succeed(
                "the run", ours.with("OUTGROW_OVERLAP", overlap).mpirun(ranks, source.resolveSibling("distributed")));
    }

    private static String succeed(String what, Outcome outcome) {
        if (outcome.status() != 0) {
            throw new AssertionError(
                    "%s ended with status %d\n%s%s".formatted(what, outcome.status(), outcome.out(), outcome.err()));
        }
        return outcome.out();
    }

    /** The commands that repeat it. */
    @Override
    public String toString() {
        return "outgrow cc %s generated.c && OUTGROW_TEAM=%d OMP_SCHEDULE=%s OUTGROW_OVERLAP=%s %smpirun -n %d ./a.out"
                .formatted(optimisation, team, schedule, overlap, withMprotect ? "OUTGROW_PAGES=mprotect " : "", ranks);
    }
}
