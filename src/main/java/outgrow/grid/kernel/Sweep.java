package outgrow.grid.kernel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.grid.config.Configuration;

/**
 * Loops that run as one. Those of a nest are merged, and share their points. Nests share only the outermost loop, in
 * which each lags by its shift.
 *
 * <p>A thread takes a run of steps. In the first pass, it leaves out each nest for the first {@code peel} steps, which need
 * rows of the thread before. The second pass makes up for them. It needs nothing of another thread's second pass, as long
 * as no run is shorter than the largest peel.
 */
public record Sweep(List<List<Kernel>> nests, Configuration configuration) {
    public static Sweep of(Kernel kernel, Configuration configuration) {
        return new Sweep(List.of(List.of(kernel)), configuration);
    }

    public List<Kernel> kernels() {
        return nests.stream().flatMap(List::stream).toList();
    }

    public String name() {
        return kernels().stream().map(Kernel::name).collect(Collectors.joining(" + "));
    }

    public Domain domain(int nest) {
        return nests.get(nest).getFirst().domain();
    }

    /** Outermost first. A nest that is alone has its single points last, so that threads have something to divide. */
    public List<String> nesting(int nest) {
        List<String> order = domain(nest).nesting(configuration.loops());
        return nests.size() > 1
                ? order
                : order.stream()
                        .sorted(Comparator.comparing(
                                dimension -> domain(nest).range(dimension).isSingle()))
                        .toList();
    }

    /** Empty if the kernel can follow. */
    public Optional<String> obstacleTo(Kernel next) {
        for (Kernel kernel : List.of(kernels().getFirst(), next)) {
            if (kernel.secret().isPresent() || kernel.domain().pieces().size() > 1) {
                return Optional.of(kernel.name() + " " + kernel.secret().orElse("has several ranges in one dimension"));
            }
        }
        boolean merges = merges(next);
        List<Kernel> others = (merges ? nests.subList(0, nests.size() - 1) : nests)
                .stream().flatMap(List::stream).toList();
        if (others.isEmpty()) {
            return Optional.empty();
        }
        List<Dependence> dependences = others.stream()
                .flatMap(earlier -> Dependence.between(earlier, next).stream())
                .toList();
        String outer = domain(0).nesting(configuration.loops()).getFirst();
        String theirs = next.domain().nesting(configuration.loops()).getFirst();
        if (!outer.equals(theirs)) {
            return Optional.of("their outermost loops run over " + outer + " and " + theirs);
        }
        if (configuration.target().isDevice()
                || Stream.concat(kernels().stream(), Stream.of(next))
                        .anyMatch(kernel -> kernel.domain().dimensions().size() == 1)) {
            return Optional.of(dependences.stream()
                            .filter(dependence -> !dependence.staysWithinPoint(next.domain()))
                            .findFirst()
                            .map(dependence -> dependence.description() + " at another point")
                            .orElse("their ranges differ")
                    + ", and " + (configuration.target().isDevice() ? "loops on a device" : "loops over one dimension")
                    + " are not shifted");
        }
        return dependences.stream()
                .filter(dependence -> dependence.distanceAlong(outer).isEmpty())
                .findFirst()
                .map(dependence -> dependence.description()
                        + (dependence.later().isScalar()
                                ? ", which is complete only after the loop"
                                : ", at an unknown distance along " + outer));
    }

    /** Requires that there is no obstacle. */
    public Sweep followedBy(Kernel next) {
        List<List<Kernel>> longer = new ArrayList<>(nests);
        longer.add(
                merges(next)
                        ? Stream.concat(longer.removeLast().stream(), Stream.of(next))
                                .toList()
                        : List.of(next));
        return new Sweep(longer, configuration);
    }

    private boolean merges(Kernel next) {
        return nests.getLast().stream()
                .allMatch(earlier ->
                        earlier.domain().ranges().equals(next.domain().ranges())
                                && Dependence.between(earlier, next).stream()
                                        .allMatch(dependence -> dependence.staysWithinPoint(next.domain())));
    }

    /** Fusion saves traffic only then. */
    public boolean sharesFieldWith(Kernel next) {
        Set<String> fields = kernels().stream()
                .flatMap(kernel -> kernel.accesses().stream())
                .filter(access -> access.field().isPresent())
                .map(Access::key)
                .collect(Collectors.toSet());
        return next.accesses().stream().anyMatch(access -> fields.contains(access.key()));
    }

    /** How far each nest lags, along a dimension in which all distances are known. */
    public List<Long> shifts(String dimension) {
        List<Long> shifts = new ArrayList<>();
        for (int later = 0; later < nests.size(); later++) {
            long shift = 0;
            for (int earlier = 0; earlier < later; earlier++) {
                for (OptionalLong distance : distances(earlier, later, dimension)) {
                    shift = Math.max(shift, shifts.get(earlier) + distance.orElseThrow());
                }
            }
            shifts.add(shift);
        }
        return shifts;
    }

    public List<Long> peels() {
        String outer = nesting(0).getFirst();
        List<Long> shifts = shifts(outer);
        List<Long> peels = new ArrayList<>();
        for (int later = 0; later < nests.size(); later++) {
            long peel = 0;
            for (int earlier = 0; earlier < later; earlier++) {
                for (OptionalLong distance : distances(earlier, later, outer)) {
                    long stepsBack = shifts.get(later) - shifts.get(earlier) - distance.orElseThrow();
                    peel = Math.max(peel, peels.get(earlier) + stepsBack);
                }
            }
            peels.add(peel);
        }
        return peels;
    }

    /** The inner dimensions that are cut into blocks. Blocks run in order, so a dependence must not wrap round. */
    public List<String> blocked() {
        return nesting(0).stream()
                .skip(1)
                .filter(configuration.loops().block()::containsKey)
                .filter(dimension -> IntStream.range(0, nests.size())
                        .allMatch(later -> domain(later).dimensions().contains(dimension)
                                && IntStream.range(0, later)
                                        .allMatch(earlier -> distances(earlier, later, dimension).stream()
                                                .allMatch(distance -> distance.isPresent()
                                                        && (distance.getAsLong() == 0
                                                                || !configuration
                                                                        .grid()
                                                                        .dimension(dimension)
                                                                        .periodic())))))
                .toList();
    }

    private List<OptionalLong> distances(int earlier, int later, String dimension) {
        return nests.get(earlier).stream()
                .flatMap(one -> nests.get(later).stream().flatMap(other -> Dependence.between(one, other).stream()))
                .map(dependence -> dependence.distanceAlong(dimension))
                .toList();
    }
}
