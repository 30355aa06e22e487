package outgrow.distribute;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * The runtime's call that begins a worksharing loop, and the first iteration as the loop reads it back.
 *
 * <p>libomp's calls take the addresses of the loop's bounds. Ours take values, and answer in a struct of their own, which
 * lets the bounds become SSA values.
 */
record LoopStart(Value call, Value firstIteration) {
    private static final String STATIC = "__kmpc_for_static_init_";
    private static final String DISPATCH = "__kmpc_dispatch_init_";
    private static final String NEXT = "__kmpc_dispatch_next_";
    private static final String ITERATION_DONE = "__kmpc_dispatch_fini_";
    private static final int SCHEDULE = 2;

    // As in runtime/openmp/schedule.h.
    private static final long BLOCKS = 34;
    private static final Set<Long> STATIC_SCHEDULES = Set.of(33L, BLOCKS, 45L);
    private static final long MONOTONIC = 1L << 29;
    private static final long NONMONOTONIC = 1L << 30;

    /** Whether each thread gets one run of iterations. */
    boolean givesOneBlock() {
        return call.calls("outgrow_loop_begin") && call.operand(0).asNumber().orElse(0) == BLOCKS;
    }

    Schedule schedule() {
        return new Schedule(
                call.operand(0).asNumber().orElseThrow() & ~NONMONOTONIC,
                call.operand(3).asNumber());
    }

    static boolean handles(String name) {
        return List.of(STATIC, DISPATCH, NEXT, ITERATION_DONE).stream().anyMatch(name::startsWith);
    }

    /** The calls that begin a loop with a schedule that the runtime lacks. */
    static List<Value> unsupportedIn(IrModule module) {
        return callsOf(module, STATIC).stream()
                .filter(call -> staticScheduleOf(call).isEmpty())
                .toList();
    }

    static List<LoopStart> replaceAll(IrModule module) {
        callsOf(module, ITERATION_DONE).forEach(Value::erase);
        return Stream.concat(
                        callsOf(module, STATIC).stream().map(call -> replaceStatic(module, call)),
                        callsOf(module, DISPATCH).stream().map(call -> replaceDispatch(module, call)))
                .toList();
    }

    /** Its arguments after the schedule: where to put is-last, lower, upper and stride; the step; the chunk size. */
    private static LoopStart replaceStatic(IrModule module, Value original) {
        Builder builder = Builder.before(module, original);
        List<Value> places = original.arguments().subList(3, 7);
        Value chunk = original.operand(8);
        boolean signed = isSigned(original);
        Value share = builder.local(module.word().arrayOf(places.size()));
        Value call = builder.call(
                "outgrow_loop_begin",
                module.nothing(),
                builder.word(staticScheduleOf(original).orElseThrow()),
                builder.resize(builder.load(chunk.type(), places.get(1)), module.word(), signed),
                widenLast(module, builder, builder.load(chunk.type(), places.get(2)), signed),
                builder.toWord(chunk),
                builder.word(largest(chunk.type(), signed)),
                share);
        Value first = readBack(module, builder, share, places, chunk.type());
        original.erase();
        return new LoopStart(call, first);
    }

    /** Its arguments after the schedule: lower, upper, the step, the chunk size. */
    private static LoopStart replaceDispatch(IrModule module, Value original) {
        Builder builder = Builder.before(module, original);
        boolean signed = isSigned(original);
        Value call = builder.call(
                "outgrow_dispatch_begin",
                module.nothing(),
                builder.word(original.operand(SCHEDULE).asNumber().orElseThrow() & ~MONOTONIC),
                builder.resize(original.operand(3), module.word(), signed),
                builder.resize(original.operand(4), module.word(), signed),
                builder.toWord(original.operand(6)));
        Value next = nextAfter(original);
        Value share = builder.words(Collections.nCopies(4, builder.word(0)));
        Builder inLoop = Builder.before(module, next);
        Value more = inLoop.call("outgrow_dispatch_next", next.type(), share);
        Value first = readBack(
                module,
                inLoop,
                share,
                next.arguments().subList(2, 6),
                original.operand(3).type());
        next.replaceWith(more);
        original.erase();
        return new LoopStart(call, first);
    }

    private static long largest(Type counter, boolean signed) {
        return counter.bits() == Long.SIZE ? Long.MAX_VALUE : (1L << (counter.bits() - (signed ? 1 : 0))) - 1;
    }

    /** flang gives an empty loop the unsigned bounds 0 and -1. */
    private static Value widenLast(IrModule module, Builder builder, Value last, boolean signed) {
        if (signed) {
            return builder.toWord(last);
        }
        Value end = builder.resize(builder.binary(Opcode.ADD, last, last.type().constant(1)), module.word(), false);
        return builder.binary(Opcode.SUBTRACT, end, builder.word(1));
    }

    /** Returns the first iteration. */
    private static Value readBack(IrModule module, Builder builder, Value share, List<Value> places, Type counter) {
        Value[] results = new Value[places.size()];
        for (int i = 0; i < results.length; i++) {
            Value word = builder.load(module.word(), builder.wordAt(share, i));
            results[i] = builder.resize(word, i == 0 ? module.integer(32) : counter, true);
            builder.store(results[i], places.get(i));
        }
        return results[1];
    }

    private static Value nextAfter(Value dispatch) {
        Set<Block> seen = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(dispatch.block().successors());
        while (true) {
            Block block = pending.removeFirst();
            Optional<Value> next = block.instructions().stream()
                    .filter(each -> each.calls(NEXT))
                    .findFirst();
            if (next.isPresent()) {
                return next.get();
            }
            block.successors().stream().filter(seen::add).forEach(pending::add);
        }
    }

    private static OptionalLong staticScheduleOf(Value call) {
        long schedule = call.operand(SCHEDULE).asNumber().orElse(0) & ~(MONOTONIC | NONMONOTONIC);
        return STATIC_SCHEDULES.contains(schedule) ? OptionalLong.of(schedule) : OptionalLong.empty();
    }

    private static boolean isSigned(Value call) {
        return !call.callee().orElseThrow().name().endsWith("u");
    }

    private static List<Value> callsOf(IrModule module, String prefix) {
        return module.functions().stream()
                .filter(function -> function.name().startsWith(prefix))
                .flatMap(function -> function.calls().stream())
                .toList();
    }
}
