package outgrow.distribute;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Footprint;
import outgrow.analysis.Loop;
import outgrow.analysis.Program;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** Hands worksharing loops to the runtime, each with a function that computes its footprint. */
final class Loops {
    private static final String START = "__kmpc_for_static_init_";

    // The arguments of that call.
    private static final int SCHEDULE = 2;
    private static final int IS_LAST = 3;
    private static final int LOWER = 4;
    private static final int UPPER = 5;
    private static final int STRIDE = 6;
    private static final int CHUNK = 8;

    /** Chunked, in blocks, and in blocks for SIMD. */
    private static final Set<Long> SCHEDULES = Set.of(33L, 34L, 45L);

    private static final long MONOTONY_BITS = 3L << 29;

    /** The runtime's call, and the first iteration as the loop reads it back. */
    private record Start(Value call, Value firstIteration) {}

    private Loops() {}

    static boolean handles(String name) {
        return name.startsWith(START);
    }

    static List<Value> startsIn(IrModule module) {
        return module.functions().stream()
                .filter(function -> handles(function.name()))
                .flatMap(function -> function.calls().stream())
                .toList();
    }

    static OptionalLong scheduleOf(Value start) {
        long schedule = start.operand(SCHEDULE).asNumber().orElse(0) & ~MONOTONY_BITS;
        return SCHEDULES.contains(schedule) ? OptionalLong.of(schedule) : OptionalLong.empty();
    }

    static void rewrite(IrModule module) {
        List<Start> starts = startsIn(module).stream()
                .map(call -> replaceStart(module, call))
                .toList();
        Program program = new Program(module);
        for (Start start : starts) {
            indexOf(start, program.flowOf(start.call().block().function()))
                    .map(index -> Footprint.of(program, index, start.call()))
                    .filter(footprint -> !footprint.regions().isEmpty())
                    .ifPresent(footprint -> announce(module, start.call(), footprint));
        }
    }

    /** libomp's call takes the addresses of the bounds. Passing values instead lets the bounds become SSA values. */
    private static Start replaceStart(IrModule module, Value original) {
        Builder builder = Builder.before(module, original);
        Type counter = original.operand(CHUNK).type();
        boolean signed = !original.callee().orElseThrow().name().endsWith("u");
        Value share = builder.local(module.word().arrayOf(4));
        Value call = builder.call(
                "outgrow_loop_begin",
                module.nothing(),
                builder.word(scheduleOf(original).orElseThrow()),
                builder.resize(builder.load(counter, original.operand(LOWER)), module.word(), signed),
                builder.resize(builder.load(counter, original.operand(UPPER)), module.word(), signed),
                builder.toWord(original.operand(CHUNK)),
                share);
        List<Value> results = List.of(IS_LAST, LOWER, UPPER, STRIDE).stream()
                .map(argument -> {
                    Value word = builder.load(module.word(), builder.wordAt(share, argument - IS_LAST));
                    Value result = builder.resize(word, argument == IS_LAST ? module.integer(32) : counter, signed);
                    builder.store(result, original.operand(argument));
                    return result;
                })
                .toList();
        original.erase();
        return new Start(call, results.get(LOWER - IS_LAST));
    }

    /** The phi that runs through the iterations. With chunks, the first one found belongs to the loop over chunks. */
    private static Optional<Value> indexOf(Start start, ControlFlow flow) {
        Optional<Value> index = Optional.empty();
        Set<Value> starts = new HashSet<>(Set.of(start.firstIteration()));
        for (Loop loop : flow.loops()) {
            for (Value phi : loop.header().instructions()) {
                if (index.isEmpty() && phi.opcode() == Opcode.PHI && entersWith(phi, loop, starts)) {
                    starts.add(phi);
                    index = Optional.of(phi).filter(_ -> stepsByOne(phi));
                }
            }
        }
        return index;
    }

    private static boolean entersWith(Value phi, Loop loop, Set<Value> values) {
        return phi.incoming().stream().anyMatch(way -> !loop.contains(way.from()) && values.contains(way.value()));
    }

    private static boolean stepsByOne(Value phi) {
        return phi.operands().stream()
                .anyMatch(next -> next.opcode() == Opcode.ADD
                        && next.operand(0).equals(phi)
                        && next.operand(1).asNumber().orElse(0) == 1);
    }

    private static void announce(IrModule module, Value start, Footprint footprint) {
        Builder builder = Builder.before(module, start.next());
        var site = module.defineVariable("outgrow.site", module.word());
        site.moveTo(".bss.outgrow.private");
        builder.call(
                "outgrow_loop_footprint",
                module.nothing(),
                site.address(),
                FootprintEmitter.emit(module, footprint).value(),
                builder.words(footprint.captures().stream()
                        .map(value -> builder.toWord(builder.freeze(value)))
                        .toList()));
    }
}
