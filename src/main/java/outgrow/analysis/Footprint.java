package outgrow.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.analysis.Symbol.Bound;
import outgrow.llvm.Block;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * The memory that iterations {@link Bound#FIRST} to {@link Bound#LAST} of a loop touch, in the functions
 * that they call too. It takes every branch. It holds only if the {@code positive} polynomials are.
 */
public record Footprint(List<Region> regions, List<Polynomial> positive) {
    private static final int MAX_REGIONS = 96;

    /** Accesses this close together are reported as one. */
    private static final int NEARBY_BYTES = 512;

    /**
     * A hint for a worksharing loop, which leaves out what it cannot follow. Values that exist before {@code start} may be used to compute the footprint.
     */
    public static Footprint hintFor(Program program, IterationIndex index, Value start) {
        Loop loop = index.loop();
        Evolution evolution = evolutionBefore(program, new Rigour.Hint(), loop, start);
        index.assumeIn(evolution);
        List<Access> shared = new AccessCollector(program, evolution, loop)
                .accesses().stream()
                        .filter(access -> !access.liesOnlyIn(base -> base.opcode() == Opcode.ALLOCA))
                        .toList();
        return new Footprint(
                merged(shared).stream()
                        .flatMap(access -> Region.of(access.uncollapsed(_ -> {}), evolution.rigour()).stream())
                        // Handing a global scalar's address to the runtime would make the optimiser think that anything
                        // may change it.
                        .filter(region -> !region.isPartOfVariable())
                        .distinct()
                        .sorted(Comparator.comparing(region -> !region.varies()))
                        .limit(MAX_REGIONS)
                        .toList(),
                List.of());
    }

    /** A footprint that covers every access, if the loop does nothing else and they can all be followed. */
    static Verdict<Footprint> covering(Program program, Evolution evolution, Loop loop) {
        AccessCollector collector = new AccessCollector(program, evolution, loop);
        if (collector.obstacle().isPresent()) {
            return new Verdict.Blocked<>(collector.obstacle().get());
        }
        return Verdict.of(
                covering(collector.accesses(), evolution.rigour()),
                Obstacle.Kind.IRREGULAR,
                loop.header().terminator());
    }

    static Optional<Footprint> covering(List<Access> accesses, Rigour rigour) {
        List<Polynomial> divisors = new ArrayList<>();
        List<Optional<Region>> regions = merged(accesses).stream()
                .map(access -> Region.of(access.uncollapsed(divisors::add), rigour))
                .distinct()
                .toList();
        return regions.size() <= MAX_REGIONS && regions.stream().allMatch(Optional::isPresent)
                ? Optional.of(new Footprint(
                        regions.stream().flatMap(Optional::stream).toList(),
                        divisors.stream().distinct().toList()))
                : Optional.empty();
    }

    static Evolution evolutionBefore(Program program, Rigour rigour, Loop loop, Value start) {
        Function function = start.block().function();
        return new Evolution(
                program, rigour, function, value -> isFixedBefore(value, start, loop, program.flowOf(function)));
    }

    /** Whether it takes no loops to list. A hint could then be no better. */
    public boolean isFlat() {
        return regions.stream().allMatch(region -> region.enumerated().isEmpty());
    }

    /** The values that the footprint needs from the function around the loop. */
    public List<Value> captures() {
        return Stream.concat(regions.stream().flatMap(Region::polynomials), positive.stream())
                .flatMap(Polynomial::captures)
                .distinct()
                .toList();
    }

    private static boolean isFixedBefore(Value value, Value start, Loop loop, ControlFlow flow) {
        if (!value.isInstruction()) {
            return true;
        }
        if (value.opcode() == Opcode.ALLOCA
                && value.users().stream()
                        .anyMatch(user -> (user.opcode() == Opcode.STORE || user.calls("llvm.lifetime"))
                                && loop.contains(user.block()))) {
            return false;
        }
        Block block = value.block();
        return block.equals(start.block())
                ? block.instructions().indexOf(value) < block.instructions().indexOf(start)
                : flow.dominates(block, start.block());
    }

    /** Joins accesses such as {@code a[j - 1]} and {@code a[j + 1]}. */
    private static List<Access> merged(List<Access> accesses) {
        Map<Access, List<Access>> families = new LinkedHashMap<>();
        for (Access access : accesses) {
            Polynomial variablePart = access.address().plus(-access.address().constantTerm());
            Polynomial sizeKind = access.size().asNumber().isPresent() ? Polynomial.ZERO : access.size();
            families.computeIfAbsent(
                            new Access(variablePart, sizeKind, access.use(), access.spans()), _ -> new ArrayList<>())
                    .add(access);
        }
        return families.values().stream()
                .map(Footprint::joinNeighbours)
                .flatMap(Collection::stream)
                .toList();
    }

    private static List<Access> joinNeighbours(List<Access> family) {
        family.sort(Comparator.comparingLong(access -> access.address().constantTerm()));
        List<Access> joined = new ArrayList<>();
        for (Access next : family) {
            if (!joined.isEmpty() && next.size().asNumber().isPresent()) {
                Access last = joined.getLast();
                long offset = next.address().constantTerm() - last.address().constantTerm();
                long size = last.size().constantTerm();
                if (offset <= size + NEARBY_BYTES) {
                    Polynomial both =
                            Polynomial.of(Math.max(size, offset + next.size().constantTerm()));
                    joined.set(joined.size() - 1, new Access(last.address(), both, last.use(), last.spans()));
                    continue;
                }
            }
            joined.add(next);
        }
        return joined;
    }
}
