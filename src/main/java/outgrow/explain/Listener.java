package outgrow.explain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.IterationIndex;
import outgrow.analysis.Loop;
import outgrow.analysis.SplittableLoop;
import outgrow.analysis.Verdict;
import outgrow.diagnostics.Place;
import outgrow.distribute.Decisions;
import outgrow.distribute.Schedule;
import outgrow.explain.Findings.Occasion;
import outgrow.explain.Remarks.Wording;
import outgrow.llvm.Block;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Writes down what the passes decide about one module. */
final class Listener implements Decisions {
    /** A reduction's call is replaced before the loops are looked at, so only its block is kept. */
    private record Reduction(Block block, Optional<Place> place, List<String> names) {}

    private final IrModule module;
    private final String key;
    private final Findings findings;
    private final List<Reduction> reductions = new ArrayList<>();
    private final Map<Loop, SerialLoop> serialLoops = new HashMap<>();
    private final Map<Function, String> functionNames = new HashMap<>();
    private Unit unit;

    /** {@code key} tells this module from the others of the program. */
    Listener(IrModule module, boolean fortran, String key, Findings findings) {
        this.module = module;
        this.key = key;
        this.findings = findings;
        unit = Unit.of(module, fortran);
        // Later, regions no longer lead to the functions that they were written in.
        module.functions().stream()
                .filter(Function::hasBody)
                .forEach(function -> functionNames.put(function, unit.nameOf(function)));
    }

    @Override
    public void reduction(Value call, List<Value> listings) {
        Unit now = afresh();
        List<String> names = listings.stream()
                .filter(listing -> listing.operand(0).opcode() != Opcode.INTEGER_TO_POINTER)
                .map(listing -> Optional.of(listing.operand(0).withoutOffsets())
                        .filter(Value::isInstruction)
                        .flatMap(now.names()::variableOf)
                        .or(() -> now.names().arrayOf(listing, 0))
                        .orElse("a variable"))
                .distinct()
                .toList();
        reductions.add(new Reduction(call.block(), unit.placeOf(call), names));
    }

    @Override
    public void worksharing(Value start, Schedule schedule, Optional<IterationIndex> index) {
        afresh().placeOf(start).ifPresent(place -> {
            List<Reduction> own = reductions.stream()
                    .filter(reduction -> ends(reduction, start, place))
                    .toList();
            reductions.removeAll(own);
            List<String> reduced = own.stream()
                    .flatMap(reduction -> reduction.names().stream())
                    .toList();
            findings.parallelLoops()
                    .computeIfAbsent(CallGraph.keyOf(start.block().function(), key), _ -> new ArrayList<>())
                    .add(ParallelLoop.describe(unit, place, start, schedule, index, reduced));
        });
    }

    /** flang gives a reduction no line, so it goes with the last loop before it. */
    private boolean ends(Reduction reduction, Value start, Place loop) {
        Function function = start.block().function();
        if (!reduction.block().function().equals(function)) {
            return false;
        }
        ControlFlow flow = unit.program().flowOf(function);
        if (reduction.place().isPresent() || !flow.isReachable(reduction.block())) {
            return reduction
                    .place()
                    .filter(place -> place.line() == loop.line())
                    .isPresent();
        }
        Block block = reduction.block();
        while (!block.equals(function.entry())
                && block.instructions().stream()
                        .noneMatch(each -> each.calls("outgrow_loop_begin") || each.calls("outgrow_dispatch_begin"))) {
            block = flow.immediateDominatorOf(block);
        }
        return block.equals(start.block());
    }

    @Override
    public void serialCode(List<Function> functions) {
        afresh();
        reductions.forEach(reduction -> reduction
                .place()
                .ifPresent(place -> add(reduction.block(), place, Remarks.reduction(reduction.names()))));
        for (Function function : functions) {
            if (unit.isUsersCode(function) && !new ControlFlow(function).loops().isEmpty()) {
                ControlFlow flow = unit.program().flowOf(function);
                flow.loops().forEach(loop -> addSerial(flow, loop));
            }
        }
    }

    private void addSerial(ControlFlow flow, Loop loop) {
        Optional<Place> place = Stream.concat(Stream.of(loop.header()), loop.blocks().stream())
                .flatMap(block -> unit.placeOf(block.terminator()).stream())
                .findFirst();
        if (place.isEmpty()) {
            return;
        }
        SerialLoop described = new SerialLoop(unit, loop, place.get(), CallGraph.calleesOf(loop, key));
        flow.loopsAround(loop.header()).reversed().stream()
                .flatMap(outer -> Optional.ofNullable(serialLoops.get(outer)).stream())
                .findFirst()
                .ifPresentOrElse(
                        outer -> outer.add(described),
                        () -> findings.serialLoops()
                                .computeIfAbsent(CallGraph.keyOf(loop.header().function(), key), _ -> new ArrayList<>())
                                .add(described));
        serialLoops.put(loop, described);
    }

    @Override
    public void serialLoop(Loop loop, Verdict<SplittableLoop> verdict, long fewest) {
        Optional.ofNullable(serialLoops.get(loop)).ifPresent(described -> described.hear(unit, verdict, fewest));
    }

    @Override
    public void accumulated(Value update) {
        add(update, Remarks.accumulated(update));
    }

    @Override
    public void openMpReplaced() {
        for (Function function : module.functions()) {
            Remarks.ofRuntimeCall(function.name())
                    .ifPresent(wording -> function.calls().forEach(call -> add(call, wording)));
        }
    }

    @Override
    public void locked(Value instruction) {
        if (isLive(instruction.block())) {
            add(instruction, new Remarks(afresh()).locked(instruction));
        }
    }

    @Override
    public void netcdf(Value call, String name, OptionalInt values) {
        new Remarks(afresh()).netcdf(call, name, values).ifPresent(wording -> add(call, wording));
    }

    @Override
    public void onFirstRank(Value call) {
        new Remarks(unit).onFirstRank(call).ifPresent(wording -> add(call, wording));
    }

    private Unit afresh() {
        unit = unit.afresh();
        return unit;
    }

    private void add(Value instruction, Wording wording) {
        if (isLive(instruction.block())) {
            unit.placeOf(instruction).ifPresent(place -> add(instruction.block(), place, wording));
        }
    }

    private void add(Block block, Place place, Wording wording) {
        Function function = block.function();
        findings.occasions()
                .add(new Occasion(
                        place,
                        functionNames.getOrDefault(function, ""),
                        CallGraph.keyOf(function, key),
                        Repetition.of(block),
                        wording));
    }

    /** The atomic form of a reduction is still there, but is never chosen. */
    private static boolean isLive(Block block) {
        ControlFlow flow = new ControlFlow(block.function());
        if (!flow.isReachable(block)) {
            return false;
        }
        return flow.blocks().stream()
                .filter(each -> each.terminator().opcode() == Opcode.SWITCH
                        && each.successors().size() == 3
                        && each.instructions().stream().anyMatch(call -> call.calls("outgrow_reduce")))
                .noneMatch(choice -> flow.dominates(choice.successors().getLast(), block));
    }
}
