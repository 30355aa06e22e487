package outgrow.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.analysis.Loop;
import outgrow.analysis.Obstacle;
import outgrow.analysis.Shape;
import outgrow.analysis.SplittableLoop;
import outgrow.analysis.Sweep;
import outgrow.analysis.Verdict;
import outgrow.diagnostics.Place;
import outgrow.explain.Reasons.Reason;

/**
 * A loop of serial code, as far as one file tells. Whether it is an outermost one shows only when the whole program is
 * known, since a loop around parallel regions does not count.
 */
final class SerialLoop {
    /** Fewer accesses than this cannot cost much. */
    private static final long FEW_ACCESSES = 16_384;

    private static final String CHECK =
            "a check at run time finds that the parts do not conflict and that it writes 256 KiB or more";

    private static final Reason NOT_OPTIMISING =
            new Reason("loops are split only with -O1 or higher", "Compile with -O2.");

    private final Place place;
    private final int lastLine;
    private final String function;
    private final Set<String> callees;
    private final List<Explanation.Array> arrays;
    private final Optional<String> variable;
    private final List<String> largeArrays;
    private final boolean neighbours;
    private final List<SerialLoop> inner = new ArrayList<>();
    private Optional<Reason> refusal = Optional.of(NOT_OPTIMISING);
    private boolean isShort;
    private long fewest;

    /** {@code callees} are as in {@link CallGraph}. */
    SerialLoop(Unit unit, Loop loop, Place place, Set<String> callees) {
        Sweep sweep = Sweep.ofSerial(unit.names(), loop);
        Footprints words = new Footprints(unit, sweep.variables().stream().findFirst(), false, false);
        List<ArrayUse> uses = ArrayUse.of(sweep).stream()
                .filter(use -> !use.name().equals(ArrayUse.UNNAMED))
                .toList();
        this.place = place;
        this.lastLine = unit.lastLineOf(loop, place);
        this.function = unit.nameOf(loop.header().function());
        this.callees = callees;
        this.arrays = uses.stream().map(words::describe).toList();
        this.variable = words.variable();
        this.largeArrays = uses.stream()
                .filter(use ->
                        use.touches().stream().anyMatch(touch -> touch.times().orElse(FEW_ACCESSES) >= FEW_ACCESSES))
                .map(ArrayUse::name)
                .toList();
        this.neighbours = uses.stream()
                .anyMatch(use -> use.isWritten()
                        && (use.reach()
                                        .filter(reach -> reach.least() != reach.most())
                                        .isPresent()
                                || (use.has(Shape.Whole.class) && use.has(Shape.Follows.class))));
    }

    void add(SerialLoop nested) {
        inner.add(nested);
    }

    void hear(Unit unit, Verdict<SplittableLoop> verdict, long fewestIterations) {
        Optional<Obstacle> obstacle = verdict instanceof Verdict.Blocked<SplittableLoop>(Obstacle found)
                ? Optional.of(found)
                : Optional.empty();
        boolean arraySyntax = unit.isFortran() && variable.isEmpty();
        refusal = obstacle.map(new Reasons(unit)::againstSplitting)
                .map(reason -> arraySyntax
                        ? new Reason(reason.cause(), "Write it as a `parallel do` with explicit subscripts.")
                        : reason);
        isShort = obstacle.filter(found -> found.kind() == Obstacle.Kind.SHORT).isPresent();
        fewest = fewestIterations;
    }

    /**
     * This loop, or else those inside it. {@code forking} are the functions that lead to a parallel region, and
     * {@code once} says that no loop leads here.
     */
    Stream<Explanation.Loop> outermost(Set<String> forking, boolean distributed, boolean once) {
        if (callees.stream().anyMatch(forking::contains)) {
            return inner.stream().flatMap(loop -> loop.outermost(forking, distributed, false));
        }
        // flang makes small loops of its own, as for comparing strings.
        if (arrays.isEmpty() || (variable.isEmpty() && largeArrays.isEmpty())) {
            return Stream.empty();
        }
        boolean split = split().findAny().isPresent();
        List<String> slow =
                distributed ? unsplit().limit(1).flatMap(SerialLoop::warning).toList() : List.of();
        List<String> notes = distributed && refusal.isEmpty() && neighbours
                ? List.of(
                        "It seems to use elements that other iterations write. If so the check fails, and the loop runs on rank 0.")
                : List.of();
        return Stream.of(new Explanation.Loop(
                place.file(),
                place.line(),
                lastLine,
                function,
                false,
                distributed ? division() : "Runs as it is written.",
                arrays,
                slow,
                place.column(),
                split,
                notes,
                List.of(),
                once));
    }

    private String division() {
        List<SerialLoop> split = split().toList();
        if (split.isEmpty()) {
            return largeArrays.isEmpty()
                    ? "Serial: runs on rank 0, and touches too few elements to matter."
                    : "Serial, and not split: runs on rank 0.";
        }
        String condition = " at least " + split.getFirst().fewest + " iterations and " + CHECK + ".";
        if (refusal.isEmpty()) {
            return "Serial, but split: the ranks each run a block of this " + subject() + ", if it has" + condition;
        }
        List<String> lines = split.stream()
                .map(loop -> "the " + loop.subject() + " at line " + loop.place.line())
                .distinct()
                .toList();
        return "Serial, but split further in: the ranks each run a block of " + Prose.list(lines) + ", if that has"
                + condition + " The outer loop is not split because "
                + refusal.get().cause() + ".";
    }

    private String subject() {
        return variable.map(name -> "loop over `" + name + "`").orElse("loop");
    }

    private Stream<SerialLoop> split() {
        return refusal.isEmpty() ? Stream.of(this) : inner.stream().flatMap(SerialLoop::split);
    }

    /** The outermost loops with nothing split in them. */
    private Stream<SerialLoop> unsplit() {
        if (split().findAny().isPresent()) {
            return refusal.isEmpty() ? Stream.empty() : inner.stream().flatMap(SerialLoop::unsplit);
        }
        return largeArrays.isEmpty() ? Stream.empty() : Stream.of(this);
    }

    /** What keeps a short loop from being split is of less use than what keeps the long one inside it. */
    private Stream<String> warning() {
        SerialLoop culprit = isShort
                ? inner.stream().flatMap(SerialLoop::unsplit).findFirst().orElse(this)
                : this;
        return culprit.refusal.stream()
                .map(reason -> "The " + culprit.subject() + " at line " + culprit.place.line()
                        + " runs on rank 0 alone, because " + reason.cause() + ". If "
                        + Prose.quoted(largeArrays) + (largeArrays.size() == 1 ? " is" : " are")
                        + " large, that pulls the data through one rank while the others wait. " + reason.remedy());
    }
}
