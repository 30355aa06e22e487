package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import outgrow.diagnostics.Failure;
import outgrow.grid.config.Configuration;
import outgrow.grid.kernel.Inliner.Expansion;
import outgrow.grid.source.Source;
import outgrow.grid.source.Span;
import outgrow.grid.source.Step;

/** Loops, and calls that stand for loops, with nothing between them. */
public record Run(List<Expansion> expansions) {
    /** Steps, and the sweeps that take their place. */
    public record Replacement(Span span, List<Step> steps, List<Sweep> sweeps) {}

    /** A call that cannot be inlined is a run of its own, without kernels. */
    public static List<Run> allIn(Program program, Source source, boolean inlining) {
        List<Run> runs = new ArrayList<>();
        for (Step step : source.steps()) {
            if (step instanceof Step.Call && !inlining) {
                continue;
            }
            Expansion expansion = Inliner.expand(program, step);
            Optional<Expansion> before = runs.stream().reduce((_, last) -> last).map(run -> run.expansions.getLast());
            if (!expansion.kernels().isEmpty()
                    && before.filter(earlier -> !earlier.kernels().isEmpty() && step.follows(earlier.step()))
                            .isPresent()) {
                runs.getLast().expansions.add(expansion);
            } else if (!expansion.kernels().isEmpty() || expansion.obstacle().isPresent()) {
                runs.add(new Run(new ArrayList<>(List.of(expansion))));
            }
        }
        return runs;
    }

    public List<Kernel> kernels() {
        return expansions.stream()
                .flatMap(expansion -> expansion.kernels().stream())
                .toList();
    }

    public List<String> names() {
        return kernels().stream().map(Kernel::name).toList();
    }

    /** The kernels, grouped as the configuration wants. */
    public List<Sweep> sweeps(Configuration configuration) {
        List<Kernel> kernels = kernels();
        List<Sweep> sweeps = new ArrayList<>();
        int chosenUpTo = 0;
        for (int i = 0; i < kernels.size(); i++) {
            Kernel kernel = kernels.get(i);
            Optional<Sweep> last = sweeps.stream().reduce((_, later) -> later);
            if (i < chosenUpTo) {
                sweeps.getLast().obstacleTo(kernel).ifPresent(obstacle -> {
                    throw Failure.at(
                            configuration.places().fuse(),
                            kernel.name() + " cannot be fused with "
                                    + sweeps.getLast().name() + ": " + obstacle,
                            "Split the list there.");
                });
            }
            if (i < chosenUpTo
                    || last.filter(sweep -> configuration.loops().fuseAll()
                                    && sweep.sharesFieldWith(kernel)
                                    && sweep.obstacleTo(kernel).isEmpty())
                            .isPresent()) {
                sweeps.add(sweeps.removeLast().followedBy(kernel));
            } else {
                sweeps.add(Sweep.of(kernel, configuration));
                chosenUpTo = i + longestChosenAt(i, configuration);
            }
        }
        return sweeps;
    }

    private int longestChosenAt(int start, Configuration configuration) {
        return configuration.loops().fusions().stream()
                .filter(chosen -> has(chosen, start))
                .mapToInt(List::size)
                .max()
                .orElse(0);
    }

    public boolean has(List<String> chosen) {
        return IntStream.range(0, kernels().size()).anyMatch(start -> has(chosen, start));
    }

    private boolean has(List<String> chosen, int start) {
        List<Kernel> kernels = kernels();
        return start + chosen.size() <= kernels.size()
                && IntStream.range(0, chosen.size())
                        .allMatch(i -> kernels.get(start + i)
                                .host()
                                .key(chosen.get(i))
                                .equals(kernels.get(start + i).name()));
    }

    /** A call stays a call unless one of its loops is fused with one outside it. */
    public List<Replacement> replacements(Configuration configuration) {
        List<Replacement> replacements = new ArrayList<>();
        Iterator<Sweep> rest = sweeps(configuration).iterator();
        List<Step> steps = new ArrayList<>();
        List<Sweep> sweeps = new ArrayList<>();
        int surplus = 0;
        for (Expansion expansion : expansions) {
            steps.add(expansion.step());
            for (surplus -= expansion.kernels().size();
                    surplus < 0;
                    surplus += sweeps.getLast().kernels().size()) {
                sweeps.add(rest.next());
            }
            if (surplus == 0) {
                if (steps.size() > 1 || steps.getFirst() instanceof Step.Foreach) {
                    Span first = steps.getFirst().span();
                    replacements.add(new Replacement(
                            first.slice(first.from(), steps.getLast().span().to()),
                            List.copyOf(steps),
                            List.copyOf(sweeps)));
                }
                steps.clear();
                sweeps.clear();
            }
        }
        return replacements;
    }
}
