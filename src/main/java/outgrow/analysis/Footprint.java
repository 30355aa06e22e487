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
import outgrow.analysis.Symbol.Given;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * The memory that iterations {@link Bound#FIRST} to {@link Bound#LAST} of a worksharing loop touch, in the functions
 * that they call too. It is a hint: it leaves out what it cannot follow, and takes every branch.
 */
public record Footprint(List<Region> regions) {
    private static final int MAX_REGIONS = 96;

    /** Accesses this close together are reported as one. */
    private static final int NEARBY_BYTES = 512;

    /**
     * {@code index} is the phi that steps through the thread's iterations. Values that exist before {@code start} may be
     * used to compute the footprint.
     */
    public static Footprint of(Program program, Value index, Value start) {
        ControlFlow flow = program.flowOf(start.block().function());
        Loop loop = flow.loopHeadedBy(index.block()).orElseThrow();
        Evolution evolution =
                new Evolution(program, start.block().function(), value -> isFixedBefore(value, start, loop, flow));
        Span iterations = new Span(
                evolution.counterOf(loop),
                Polynomial.of(Bound.FIRST),
                Polynomial.of(Bound.LAST).minus(Polynomial.of(Bound.FIRST)).plus(1));
        evolution.assume(index, Polynomial.of(iterations.counter()));
        return new Footprint(merged(new AccessCollector(program).collect(evolution, loop, iterations)).stream()
                .map(Access::uncollapsed)
                .map(Region::of)
                .flatMap(Optional::stream)
                .filter(region -> region.varies() || !isPartOfVariable(region))
                .distinct()
                .sorted(Comparator.comparing(region -> !region.varies()))
                .limit(MAX_REGIONS)
                .toList());
    }

    /** The values that the footprint needs from the function around the loop. */
    public List<Value> captures() {
        return regions.stream()
                .flatMap(Region::polynomials)
                .flatMap(polynomial -> polynomial.symbols().stream())
                .distinct()
                .flatMap(symbol ->
                        symbol instanceof Given(Value value) && !value.isConstant() ? Stream.of(value) : Stream.empty())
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

    /** Handing a global scalar's address to the runtime would make the optimiser think that anything may change it. */
    private static boolean isPartOfVariable(Region region) {
        return region.dimensions().isEmpty()
                && region.base().symbols().stream()
                        .allMatch(symbol -> symbol instanceof Given(Value value) && value.isConstant());
    }

    /** Joins accesses such as {@code a[j - 1]} and {@code a[j + 1]}. */
    private static List<Access> merged(List<Access> accesses) {
        Map<Access, List<Access>> families = new LinkedHashMap<>();
        for (Access access : accesses) {
            Polynomial variablePart = access.address().plus(-access.address().constantTerm());
            Polynomial sizeKind = access.size().asNumber().isPresent() ? Polynomial.ZERO : access.size();
            families.computeIfAbsent(
                            new Access(variablePart, sizeKind, access.writes(), access.spans()), _ -> new ArrayList<>())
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
                    joined.set(joined.size() - 1, new Access(last.address(), both, last.writes(), last.spans()));
                    continue;
                }
            }
            joined.add(next);
        }
        return joined;
    }
}
