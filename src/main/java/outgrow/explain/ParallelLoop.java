package outgrow.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.Obstacle;
import outgrow.analysis.Shape;
import outgrow.analysis.Shape.Follows;
import outgrow.analysis.Sweep;
import outgrow.analysis.Sweep.Touch;
import outgrow.diagnostics.Place;
import outgrow.distribute.Schedule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Describes a worksharing loop: how it is divided, and what that costs. */
final class ParallelLoop {
    private static final long PAGE_BYTES = 4096;

    /** With chunks of this size, few pages have two writers. */
    private static final long LARGE_CHUNK_BYTES = 16 * PAGE_BYTES;

    /** A loop that needs this many neighbours for each chunk of its own copies much of the array. */
    private static final long HALO_SHARE = 8;

    private static final String LEARNT =
            "The pages are fetched one by one on the first run, and together after that, as long as they stay the same.";

    private final Unit unit;
    private final Schedule schedule;
    private final Optional<Sweep> sweep;
    private final List<ArrayUse> arrays;
    private final List<String> variables;
    private final Footprints words;

    private ParallelLoop(Unit unit, Schedule schedule, Optional<Sweep> sweep) {
        this.unit = unit;
        this.schedule = schedule;
        this.sweep = sweep;
        arrays = sweep.map(ArrayUse::of).orElse(List.of());
        variables = sweep.map(Sweep::variables).orElse(List.of());
        words = new Footprints(unit, variables.stream().findFirst(), schedule.kind() == Schedule.Kind.CYCLIC, true);
    }

    static Explanation.Loop describe(
            Unit unit,
            Place place,
            Value start,
            Schedule schedule,
            Optional<IterationIndex> index,
            List<String> reduced) {
        ParallelLoop loop =
                new ParallelLoop(unit, schedule, index.map(found -> Sweep.ofWorksharing(unit.names(), found, start)));
        boolean sections = loop.variables.isEmpty()
                && index.filter(ParallelLoop::choosesSection).isPresent();
        return new Explanation.Loop(
                place.file(),
                place.line(),
                index.map(found -> unit.lastLineOf(found.loop(), place)).orElse(place.line()),
                unit.nameOf(start.block().function()),
                true,
                sections ? "Each section runs on one thread." : loop.division(),
                sections
                        ? List.of()
                        : loop.arrays.stream().map(loop.words::describe).toList(),
                sections ? List.of() : loop.slow(),
                place.column(),
                false,
                loop.notes(reduced),
                sections ? List.of() : new MpiSketch(loop.words, loop.arrays).ofLoop(loop.variables, reduced),
                false);
    }

    /** For one that the whole program shows to be in a nested region. */
    static Explanation.Loop nested(Explanation.Loop loop) {
        String division = "Not divided: its region is inside another, and has one thread.";
        return new Explanation.Loop(
                loop.file(),
                loop.line(),
                loop.lastLine(),
                loop.function(),
                true,
                division,
                List.of(),
                List.of(),
                loop.column(),
                false,
                List.of(),
                List.of(),
                false);
    }

    private static boolean choosesSection(IterationIndex index) {
        return index.value().users().stream()
                .flatMap(user -> user.opcode() == Opcode.MULTIPLY ? user.users().stream() : List.of(user).stream())
                .flatMap(user -> user.opcode() == Opcode.ADD ? user.users().stream() : List.of(user).stream())
                .anyMatch(user -> user.opcode() == Opcode.SWITCH);
    }

    private String division() {
        String subject = variables.isEmpty()
                ? "The iterations are"
                : variables.size() == 1
                        ? "The range of " + Prose.quoted(variables) + " is"
                        : "The collapsed range of " + Prose.quoted(variables) + " is";
        String chunks =
                schedule.chunk().isPresent() ? "chunks of " + schedule.chunk().getAsLong() : "chunks";
        return switch (schedule.kind()) {
            case BLOCKS -> subject + " divided into one block for each thread, so each rank has one contiguous part.";
            case CYCLIC -> subject + " dealt out in " + chunks + " to the threads of all ranks in turn.";
            case DYNAMIC, GUIDED ->
                schedule.isOrdered()
                        ? subject + " handed out in order, in " + chunks + "."
                        : subject
                                + " divided into one block for each rank, whose threads take chunks of it as they become free.";
            case AT_RUN_TIME -> subject + " divided as OMP_SCHEDULE says. What follows holds for a static schedule.";
        };
    }

    private List<String> slow() {
        List<String> slow = new ArrayList<>();
        List<ArrayUse> scattered = matching(ArrayUse::isScattered);
        if (!scattered.isEmpty()) {
            slow.add(columns(scattered));
        }
        if (schedule.kind() == Schedule.Kind.CYCLIC) {
            cyclic().ifPresent(slow::add);
        }
        List<ArrayUse> slots = matching(array -> array.only(Touch::writes)
                .shapes(Shape.PerThread.class)
                .anyMatch(slot -> slot.bytes().orElse(PAGE_BYTES) < PAGE_BYTES));
        if (!slots.isEmpty()) {
            slow.add(
                    "False sharing: each thread writes its own slot of " + Prose.arrays(slots)
                            + ", but the slots share a page, which the ranks must merge at every barrier. Try a reduction, or a private variable that is stored once after the loop.");
        }
        List<ArrayUse> indirect = matching(array -> array.has(Shape.Indirect.class));
        if (!indirect.isEmpty()) {
            slow.add(indirect(indirect));
        }
        // An array without a name is the compiler's, and usually the thread's own.
        List<ArrayUse> unknown = matching(array -> !array.name().equals(ArrayUse.UNNAMED)
                && array.touches().stream()
                        .anyMatch(touch -> touch.shape() instanceof Shape.Unknown && !touch.predicted()));
        if (!unknown.isEmpty()) {
            slow.add("No footprint could be derived for " + Prose.arrays(unknown)
                    + ", so what the loop needs there is not fetched in advance. " + LEARNT
                    + (unknown.stream()
                                    .flatMap(array -> array.shapes(Shape.Unknown.class))
                                    .anyMatch(shape -> shape.obstacle().kind() == Obstacle.Kind.LOCAL_STORAGE)
                            ? " Try passing procedures a copy of the variable that the subscript depends on."
                            : " Try subscripts that are computed from the loop variables alone."));
        }
        return slow;
    }

    private String columns(List<ArrayUse> scattered) {
        boolean narrow = scattered.stream()
                .flatMap(array -> array.shapes(Follows.class))
                .anyMatch(follows -> follows.scattered() && follows.unit() == Shape.Unit.ELEMENT);
        return "The loop is divided along " + words.quotedVariable() + ", which is not the slowest-varying index of "
                + Prose.arrays(scattered) + ", so each thread's part is scattered through the array. "
                + (narrow ? "Ranks then share pages unless the strips are thousands of elements wide, and if" : "If")
                + " another loop divides it along the slowest index, most of it moves between the ranks each time. "
                + "Try dividing the loop over the " + (unit.isFortran() ? "last" : "first")
                + " index instead, or ordering the array's dimensions to suit this loop.";
    }

    private Optional<String> cyclic() {
        long chunk = schedule.chunk().orElse(0);
        List<ArrayUse> shared = matching(array -> array.inBlocks()
                .only(Touch::writes)
                .shapes(Follows.class)
                .anyMatch(follows -> chunk > 0
                        && follows.bytes().orElse(follows.unit() == Shape.Unit.ELEMENT ? Double.BYTES : PAGE_BYTES)
                                        * chunk
                                < LARGE_CHUNK_BYTES));
        List<ArrayUse> haloed = matching(array -> array.halo()
                .filter(halo -> chunk > 0 && (halo.before() + halo.after()) * HALO_SHARE > chunk)
                .isPresent());
        if (shared.isEmpty() && haloed.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("The chunks of " + chunk + " alternate between the ranks."
                + (shared.isEmpty()
                        ? ""
                        : " That is false sharing: where chunks meet, several ranks write the same page of "
                                + Prose.arrays(shared) + ", and must merge it at every barrier.")
                + (haloed.isEmpty()
                        ? ""
                        : " Every chunk needs a halo of " + Prose.arrays(haloed) + ", not just every rank.")
                + " Try schedule(static) with no chunk size.");
    }

    private static String indirect(List<ArrayUse> indirect) {
        List<String> tables = Footprints.tablesOf(indirect);
        boolean predicted = indirect.stream()
                .flatMap(array -> array.touches().stream())
                .allMatch(touch -> touch.predicted() || !(touch.shape() instanceof Shape.Indirect));
        return "Indirect access: the loop reaches " + Prose.arrays(indirect) + " through " + Prose.list(tables) + ". "
                + (predicted ? "" : LEARNT + " ")
                + "That is cheap if nearby iterations use nearby elements; if they jump about, every rank needs most of the array."
                + " Try numbering the data so that neighbours are close.";
    }

    private List<String> notes(List<String> reduced) {
        List<String> notes = new ArrayList<>();
        if (!reduced.isEmpty()) {
            notes.add("The partial results of " + Prose.quoted(reduced) + " are combined across all ranks.");
        }
        if (!schedule.isOrdered()
                && (schedule.kind() == Schedule.Kind.DYNAMIC || schedule.kind() == Schedule.Kind.GUIDED)) {
            notes.add(
                    "Work is balanced within a rank, not between ranks. If its cost rises or falls along the range, try a static schedule with large chunks.");
        }
        if (sweep.isEmpty()) {
            notes.add("The loop's index was not recognised, so no footprint is known. " + LEARNT);
        } else if (!sweep.get().isComplete()) {
            notes.add("The loop is too large to analyse to its end, so it may touch more than is listed.");
        }
        if (sweep.stream()
                .flatMap(found -> found.opaqueCalls().stream())
                .anyMatch(call -> call.calls("__kmpc_fork_call"))) {
            notes.add("What the parallel region inside it touches is not listed, and is found only as the loop runs.");
        }
        List<String> hidden = sweep.map(Sweep::opaqueCalls).orElse(List.of()).stream()
                .filter(call -> call.callee()
                        .filter(
                                callee -> unit.isFromSystemHeader(callee)
                                        || callee.name()
                                                .matches(
                                                        "(llvm\\.|__|_Fortran|_Z[nd][wal]|_ZN?K?S[tasoi]|omp_|outgrow).*|malloc|free|exit|abort|f?printf|puts"))
                        .isEmpty())
                .map(new Reasons(unit)::calleeOf)
                .distinct()
                .toList();
        if (!hidden.isEmpty()) {
            notes.add(
                    "Whatever " + Prose.list(hidden)
                            + " may touch is not listed, and is found only as the loop runs. Outgrow follows direct calls within one file.");
        }
        return notes;
    }

    private List<ArrayUse> matching(Predicate<ArrayUse> test) {
        return arrays.stream().filter(test).toList();
    }
}
