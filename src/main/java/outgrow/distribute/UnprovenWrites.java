package outgrow.distribute;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Sets a thread's flag wherever it may write outside its stack and outside a loop with a write set. A barrier that finds
 * the flags clear has only the write sets to look at. See runtime/memory/writes.h.
 *
 * <p>Only functions that lead to a barrier or a loop in this module are marked; a call of any other is one write, or
 * none. A marked function may return to code that knows nothing of this, so it then sets a second flag, which callers that
 * do know take back.
 */
final class UnprovenWrites {
    private static final Set<String> BARRIERS =
            Set.of("outgrow_barrier", "outgrow_closing_barrier", "outgrow_fork", "outgrow_reduce");
    private static final Set<String> LOOP_STARTS = Set.of("outgrow_loop_begin", "outgrow_dispatch_begin");

    private final IrModule module;
    private final Set<Block> proven;
    private final Set<Function> direct = new LinkedHashSet<>();
    private final Set<Function> marked = new LinkedHashSet<>();
    private final Set<Function> exposed = new HashSet<>();
    private final Set<Function> tailCallers = new HashSet<>();
    private final CalleeWrites calleeWrites;
    private final Value unproven;
    private final Value returned;

    private UnprovenWrites(IrModule module, Set<Block> proven) {
        this.module = module;
        this.proven = proven;
        calleeWrites = new CalleeWrites(module, marked);
        unproven = module.declareThreadLocal("outgrow_wrote_unproven", module.integer(8))
                .address();
        returned = module.declareThreadLocal("outgrow_returned_unproven", module.integer(8))
                .address();
    }

    static void mark(IrModule module, Set<Block> proven) {
        List<Value> calls = Stream.concat(BARRIERS.stream(), LOOP_STARTS.stream())
                .sorted()
                .flatMap(name -> module.callsOf(name).stream())
                .toList();
        if (!calls.isEmpty()) {
            UnprovenWrites pass = new UnprovenWrites(module, proven);
            pass.chooseFunctions(calls);
            pass.marked.forEach(pass::markFunction);
        }
    }

    private void chooseFunctions(List<Value> calls) {
        calls.forEach(call -> direct.add(call.block().function()));
        module.callsOf("outgrow_fork")
                .forEach(fork -> fork.operand(0).asFunction().ifPresent(direct::add));
        marked.addAll(direct);
        for (Deque<Function> pending = new ArrayDeque<>(direct); !pending.isEmpty(); ) {
            pending.pop().calls().stream()
                    .map(call -> call.block().function())
                    .filter(marked::add)
                    .forEach(pending::add);
        }
        marked.stream().filter(UnprovenWrites::mayReturnToStranger).forEach(exposed::add);
        exposed.stream()
                .filter(function -> function.blocks().stream().anyMatch(UnprovenWrites::endsInTailCall))
                .forEach(tailCallers::add);
    }

    private static boolean mayReturnToStranger(Function function) {
        return !function.isLocal()
                || function.calls().stream().anyMatch(Value::mustBeTailCall)
                || function.value().users().stream()
                        .anyMatch(user -> !user.calls("outgrow_fork")
                                && (user.callee().filter(function::equals).isEmpty()
                                        || user.arguments().contains(function.value())));
    }

    /** Whether the body that the linker chooses is sure to be marked. */
    private boolean marksItself(Function callee) {
        return marked.contains(callee)
                && !callee.isReplaceable()
                && (!callee.isDuplicated() || direct.contains(callee));
    }

    private boolean mayClearFlag(Value instruction) {
        return instruction
                .callee()
                .filter(callee -> BARRIERS.contains(callee.name()) || marksItself(callee))
                .isPresent();
    }

    private void markFunction(Function function) {
        module.promoteLocals(function);
        ControlFlow flow = new ControlFlow(function);
        Set<Value> places = new LinkedHashSet<>();
        for (Block block : flow.blocks()) {
            if (!proven.contains(block)) {
                List<Value> firstWrites = firstWritesIn(block);
                Optional<List<Value>> hoisted =
                        firstWrites.isEmpty() ? Optional.empty() : beforeLoopAround(flow, block);
                places.addAll(hoisted.orElse(firstWrites));
            }
        }
        List<Value> instructions = function.instructions();
        places.forEach(place -> set(place, unproven, 1));
        for (Value instruction : instructions) {
            boolean leaves = instruction.opcode() == Opcode.RETURN || instruction.opcode() == Opcode.RESUME;
            if (instruction.mustBeTailCall()) {
                set(instruction, returned, 1);
            } else if (leaves && exposed.contains(function) && !endsInTailCall(instruction.block())) {
                keepReturnedFlag(instruction);
                set(instruction, returned, 1);
            } else if (instruction.opcode() == Opcode.CALL
                    && instruction.callee().filter(this::returnedFlagIsItsOwn).isPresent()) {
                set(instruction.next(), returned, 0);
            }
        }
        if (exposed.contains(function)) {
            keepReturnedFlag(function.entry().first());
        }
    }

    private boolean returnedFlagIsItsOwn(Function callee) {
        return exposed.contains(callee) && marksItself(callee) && !tailCallers.contains(callee);
    }

    private static boolean endsInTailCall(Block block) {
        return block.instructions().stream().anyMatch(Value::mustBeTailCall);
    }

    /** The second flag may stand for writes so far, so it goes into the first before a caller can take it back. */
    private void keepReturnedFlag(Value before) {
        Builder builder = Builder.before(module, before);
        Value already = builder.load(module.integer(8), unproven);
        builder.store(builder.binary(Opcode.OR, already, builder.load(module.integer(8), returned)), unproven);
    }

    private List<Value> firstWritesIn(Block block) {
        Stream.Builder<Value> found = Stream.builder();
        boolean flagSet = false;
        for (Value instruction : block.instructions()) {
            if (mayClearFlag(instruction)) {
                flagSet = false;
            } else if (!flagSet && calleeWrites.mayLeaveStack(instruction)) {
                found.add(instruction);
                flagSet = true;
            }
        }
        return found.build().toList();
    }

    /** The ways into the outermost loop around a block in which the flag, once set, stays set. */
    private Optional<List<Value>> beforeLoopAround(ControlFlow flow, Block block) {
        return flow.loopsAround(block).stream()
                .filter(loop -> loop.instructions().stream().noneMatch(this::mayClearFlag))
                .map(loop ->
                        flow.entriesOf(loop).stream().map(Block::terminator).toList())
                .filter(entries -> entries.stream().noneMatch(this::mayClearFlag))
                .findFirst();
    }

    private void set(Value before, Value flag, int value) {
        Builder.before(module, before).store(module.integer(8).constant(value), flag);
    }
}
