package outgrow.explain;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Whether a thread may run a block many times between two barriers, as far as one file shows. */
enum Repetition {
    SELDOM,
    /** In a loop, under a condition. */
    SOMETIMES,
    EVERY_ITERATION;

    private static final List<String> BARRIERS =
            List.of("outgrow_barrier", "outgrow_loop_end", "outgrow_reduce", "outgrow_fork", "outgrow_enter_single");

    static Repetition of(Block block) {
        return of(block, new HashSet<>());
    }

    private static Repetition of(Block block, Set<Value> visited) {
        ControlFlow flow = new ControlFlow(block.function());
        if (!flow.isReachable(block) || isOnlyForFirstThread(flow, block)) {
            return SELDOM;
        }
        List<Loop> loops = flow.loopsAround(block).stream()
                .filter(loop -> !retriesExchange(loop))
                .toList();
        if (!loops.isEmpty()) {
            Loop loop = loops.getLast();
            if (loop.instructions().stream().anyMatch(each -> BARRIERS.stream().anyMatch(each::calls))) {
                return SELDOM;
            }
            return loop.latches().stream().allMatch(latch -> flow.dominates(block, latch))
                    ? EVERY_ITERATION
                    : SOMETIMES;
        }
        Repetition ofCalls = block.function().calls().stream()
                .filter(call -> visited.add(call))
                .map(call -> of(call.block(), visited))
                .max(Comparator.naturalOrder())
                .orElse(SELDOM);
        boolean always = flow.blocks().stream()
                .filter(each -> each.terminator().opcode() == Opcode.RETURN)
                .allMatch(exit -> flow.dominates(block, exit));
        return always || ofCalls == SELDOM ? ofCalls : SOMETIMES;
    }

    private static boolean isOnlyForFirstThread(ControlFlow flow, Block block) {
        return flow.blocks().stream()
                .filter(each -> each.terminator().condition().isPresent()
                        && each.instructions().stream().anyMatch(call -> call.calls("outgrow_enter_single")))
                .anyMatch(test -> flow.dominates(test.successors().getFirst(), block));
    }

    private static boolean retriesExchange(Loop loop) {
        return loop.blocks().size() == 1
                && loop.instructions().stream().anyMatch(each -> each.opcode() == Opcode.COMPARE_EXCHANGE);
    }
}
