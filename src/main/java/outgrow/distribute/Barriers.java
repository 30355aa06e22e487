package outgrow.distribute;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Merges barriers that have nothing between them. flang ends a {@code parallel do} with two, and one with a reduction
 * with four.
 */
final class Barriers {
    private static final String BARRIER = "__kmpc_barrier";
    private static final String CLOSING = "outgrow_closing_barrier";
    private static final List<String> EMPTY_CALLS =
            List.of("llvm.lifetime", "llvm.stackrestore", "__kmpc_global_thread_num", CLOSING);

    private Barriers() {}

    static void merge(IrModule module) {
        for (Value barrier : module.callsOf(BARRIER)) {
            module.promoteLocals(barrier.block().function());
        }
        for (Value barrier : module.callsOf(BARRIER).reversed()) {
            if (endsRegion(barrier.next())) {
                Builder.before(module, barrier).call(CLOSING, module.nothing());
                barrier.erase();
            } else if (leadsToReduction(barrier.next())) {
                barrier.erase();
            }
        }
    }

    /** A reduction is a barrier too. Before it, a thread lists the addresses of its partial results. */
    private static boolean leadsToReduction(Value from) {
        Set<Block> visited = new HashSet<>();
        Value next = from;
        while (true) {
            if (next.opcode() == Opcode.BRANCH && next.condition().isEmpty() && visited.add(next.block())) {
                next = next.block().successors().getFirst().first();
            } else if (next.calls("__kmpc_global_thread_num")
                    || next.opcode() == Opcode.ELEMENT_POINTER
                    || listsPartialResult(next)) {
                next = next.next();
            } else {
                return next.calls("__kmpc_reduce");
            }
        }
    }

    private static boolean listsPartialResult(Value store) {
        return store.opcode() == Opcode.STORE
                && store.operand(1).withoutOffsets().users().stream().anyMatch(user -> user.calls("__kmpc_reduce"))
                && store.operand(1).withoutOffsets().opcode() == Opcode.ALLOCA;
    }

    /** Whether a thread does nothing that matters from this instruction to the end of its parallel region. */
    static boolean endsRegion(Value from) {
        return endsRegion(from, new HashSet<>());
    }

    private static boolean endsRegion(Value from, Set<Value> visited) {
        if (!visited.add(from)) {
            return true;
        }
        Value instruction = from;
        while (EMPTY_CALLS.stream().anyMatch(instruction::calls)) {
            instruction = instruction.next();
        }
        Block block = instruction.block();
        return switch (instruction.opcode()) {
            case BRANCH -> block.successors().stream().allMatch(next -> endsRegion(next.first(), visited));
            case RETURN -> returnEndsRegion(block.function(), visited);
            default -> false;
        };
    }

    /** A region's body is also called directly, for a team of one, where the answer does not matter. */
    private static boolean returnEndsRegion(Function function, Set<Value> visited) {
        List<Value> users = function.value().users();
        return users.stream().anyMatch(user -> OpenMpCalls.forks(user, function))
                || (function.isLocal()
                        && users.equals(function.calls())
                        && users.stream()
                                .allMatch(call -> call.opcode() == Opcode.CALL && endsRegion(call.next(), visited)));
    }
}
