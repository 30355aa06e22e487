package outgrow.grid;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import outgrow.diagnostics.Place;
import outgrow.grid.config.Configuration;
import outgrow.grid.kernel.Inliner.Expansion;
import outgrow.grid.kernel.Kernel;
import outgrow.grid.kernel.Run;
import outgrow.grid.kernel.Sweep;
import outgrow.grid.source.Step;

/** {@code outgrow grid fusions}: each run of loops, how far it can be fused, and what stands in the way. */
final class FusionReport {
    private final Configuration configuration;
    private final StringBuilder text = new StringBuilder();

    private FusionReport(Configuration configuration) {
        this.configuration = configuration;
    }

    static String of(List<Run> runs, Configuration configuration) {
        FusionReport report = new FusionReport(configuration);
        for (Run run : runs) {
            Expansion first = run.expansions().getFirst();
            Place place = first.step().span().first().place();
            first.obstacle()
                    .filter(_ -> runs.stream()
                            .flatMap(other -> other.expansions().stream())
                            .anyMatch(other -> areNeighbours(first.step(), other.step())))
                    .ifPresent(obstacle ->
                            report.text.append("%s: this call is not inlined: %s.\n\n".formatted(place, obstacle)));
            if (run.kernels().size() > 1 && (run.expansions().size() > 1 || first.step() instanceof Step.Foreach)) {
                report.text.append(
                        "%s: %d loops in a row\n".formatted(place, run.kernels().size()));
                report.describe(run);
            }
        }
        return report.text.isEmpty()
                ? "No two loops follow each other.\n"
                : report.text.toString().stripTrailing() + "\n";
    }

    private static boolean areNeighbours(Step one, Step other) {
        boolean isLater = one.span().from() > other.span().from();
        return !one.equals(other)
                && one.span().source().equals(other.span().source())
                && (isLater ? one.follows(other) : other.follows(one));
    }

    private void describe(Run run) {
        int width = run.names().stream().mapToInt(String::length).max().orElseThrow();
        List<Sweep> legal = new ArrayList<>();
        for (Kernel kernel : run.kernels()) {
            Optional<String> obstacle =
                    legal.isEmpty() ? Optional.of("") : legal.getLast().obstacleTo(kernel);
            String verdict;
            if (obstacle.isPresent()) {
                verdict = legal.isEmpty() ? "" : "cannot join: " + obstacle.get();
                legal.add(Sweep.of(kernel, configuration));
            } else {
                Sweep before = legal.removeLast();
                legal.add(before.followedBy(kernel));
                verdict =
                        howLastJoins(legal.getLast()) + (before.sharesFieldWith(kernel) ? "" : ", but shares no field");
            }
            text.append(("  %-" + width + "s  %s")
                            .formatted(kernel.name(), verdict)
                            .stripTrailing())
                    .append('\n');
        }
        text.append("  legal:   ").append(listOf(legal)).append('\n');
        text.append("  applied: ").append(listOf(run.sweeps(configuration))).append("\n\n");
    }

    private static String howLastJoins(Sweep sweep) {
        if (sweep.nests().getLast().size() > 1) {
            return "merges with the loop before";
        }
        String outer = sweep.nesting(0).getFirst();
        long shift = sweep.shifts(outer).getLast();
        return "shares the loop over " + outer + (shift == 0 ? "" : ", " + shift + " behind the first");
    }

    /** As {@code loops.fuse} takes it. */
    private static String listOf(List<Sweep> sweeps) {
        String groups = sweeps.stream()
                .filter(sweep -> sweep.kernels().size() > 1)
                .map(sweep -> sweep.kernels().stream()
                        .map(kernel -> '"' + kernel.name() + '"')
                        .collect(Collectors.joining(", ", "[", "]")))
                .collect(Collectors.joining(", "));
        return groups.isEmpty() ? "none" : "[" + groups + "]";
    }
}
