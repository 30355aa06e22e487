package outgrow.distribute;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.analysis.Work;
import outgrow.analysis.Workload;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Adds the work that a thread does to its counts, for a profile. A loop only counts its {@link Trips}, in a local variable.
 * The counts are added when a nest is left, which is before the runtime next
 * reads them.
 */
final class WorkCounts {
    /** The runtime reads the counts in these, so no nest reaches around them. */
    private static final List<String> READERS = List.of(
            "outgrow_barrier",
            "outgrow_closing_barrier",
            "outgrow_dispatch_next",
            "outgrow_fork",
            "outgrow_loop_end",
            "outgrow_loop_next_piece",
            "outgrow_reduce",
            "outgrow_reduce_in_place");

    /** Adding less than this in each call would cost more than it tells. */
    private static final long FEWEST_OPERATIONS = 64;

    private record Plan(Function function, ControlFlow flow, Map<Loop, Work> loops, Work rest) {}

    private final IrModule module;
    private final Value counts;
    private final Set<Function> reading;

    private WorkCounts(IrModule module, Set<Function> reading) {
        this.module = module;
        counts = module.declareThreadLocal(
                        "outgrow_work", module.word().arrayOf(Work.NONE.counts().size()))
                .address();
        this.reading = reading;
    }

    static void insert(IrModule module) {
        Program program = new Program(module);
        Workload workload = new Workload(program, WorkCounts::isProgramsOwn);
        Set<Function> reading = leadingToReaders(module);
        List<Plan> plans = module.functions().stream()
                .filter(function -> function.hasBody() && isProgramsOwn(function))
                .map(function -> planFor(function, program, workload, reading.contains(function)))
                .toList();
        plans.forEach(new WorkCounts(module, reading)::carryOut);
    }

    private static boolean isProgramsOwn(Function function) {
        return !function.name().startsWith("outgrow.") || function.name().startsWith(LoopPart.NAME);
    }

    private static Plan planFor(Function function, Program program, Workload workload, boolean meets) {
        List<Loop> counted = workload.countedLoopsOf(function);
        Map<Loop, Work> loops = new LinkedHashMap<>();
        counted.forEach(loop -> loops.put(loop, workload.ofIteration(loop)));
        loops.values().removeIf(Work.NONE::equals);
        boolean folded = counted.isEmpty()
                && function.calls().stream()
                        .anyMatch(call -> isProgramsOwn(call.block().function()));
        Work rest = folded ? Work.NONE : workload.ofCall(function);
        // One with a loop pays for adding anyway. What a region does outside its loops is the front end's.
        boolean worthIt = rest.operations() >= FEWEST_OPERATIONS || (!counted.isEmpty() && !meets && rest.flops() > 0);
        return new Plan(function, program.flowOf(function), loops, worthIt ? rest : Work.NONE);
    }

    private static Set<Function> leadingToReaders(IrModule module) {
        Set<Function> found = new HashSet<>();
        READERS.forEach(name -> module.function(name).ifPresent(found::add));
        for (Deque<Function> pending = new ArrayDeque<>(found); !pending.isEmpty(); ) {
            pending.pop().calls().stream()
                    .map(call -> call.block().function())
                    .filter(found::add)
                    .forEach(pending::add);
        }
        return found;
    }

    private void carryOut(Plan plan) {
        ControlFlow flow = plan.flow();
        Trips trips = new Trips(module, flow);
        Map<Loop, List<Loop>> nests = new LinkedHashMap<>();
        plan.loops()
                .forEach((loop, work) -> nestOf(flow, loop)
                        .ifPresentOrElse(
                                nest -> nests.computeIfAbsent(nest, _ -> new ArrayList<>())
                                        .add(loop),
                                () -> trips.oncePerIteration(loop).forEach(place -> addOnce(place, work))));
        count(plan, trips, nests);
        if (!plan.rest().equals(Work.NONE)) {
            flow.blocks().stream()
                    .filter(block -> block.terminator().opcode() == Opcode.RETURN
                            && block.instructions().stream().noneMatch(Value::mustBeTailCall))
                    .forEach(block -> addOnce(block.terminator(), plan.rest()));
        }
    }

    private Optional<Loop> nestOf(ControlFlow flow, Loop loop) {
        return flow.loopsAround(loop.header()).stream()
                .filter(outer -> outer.instructions().stream()
                        .noneMatch(
                                each -> each.callee().filter(reading::contains).isPresent()))
                .findFirst();
    }

    /** Other ways into an exit find the counters zero. */
    private void count(Plan plan, Trips trips, Map<Loop, List<Loop>> nests) {
        Map<Loop, Value> counters = new HashMap<>();
        nests.values().forEach(members -> members.forEach(loop -> counters.put(loop, trips.counterOf(loop))));
        nests.forEach((nest, members) -> trips.exitsOf(nest).forEach(exit -> {
            Builder builder = trips.atTopOf(exit);
            Map<Value, Work> iterations = new LinkedHashMap<>();
            for (Loop loop : members) {
                Value counter = requireNonNull(counters.get(loop));
                iterations.put(
                        builder.load(module.word(), counter),
                        requireNonNull(plan.loops().get(loop)));
                builder.store(builder.word(0), counter);
            }
            add(builder, iterations);
        }));
    }

    private void addOnce(Value place, Work work) {
        add(Builder.before(module, place), Map.of(module.word().constant(1), work));
    }

    /** Adds each work so many times. */
    private void add(Builder builder, Map<Value, Work> repeated) {
        for (int kind = 0; kind < Work.NONE.counts().size(); kind++) {
            List<Value> terms = new ArrayList<>();
            for (Map.Entry<Value, Work> each : repeated.entrySet()) {
                long factor = each.getValue().counts().get(kind);
                if (factor != 0) {
                    terms.add(builder.binary(Opcode.MULTIPLY, each.getKey(), builder.word(factor)));
                }
            }
            if (!terms.isEmpty()) {
                Value count =
                        builder.wordAt(builder.call("llvm.threadlocal.address.p0", module.pointer(), counts), kind);
                builder.store(
                        terms.stream()
                                .reduce(
                                        builder.load(module.word(), count),
                                        (sum, term) -> builder.binary(Opcode.ADD, sum, term)),
                        count);
            }
        }
    }
}
