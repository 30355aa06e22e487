package outgrow.explain;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.llvm.Block;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** Tells whether a thread may run a block many times between two barriers, as far as one file shows. */
final class Repetition {
    private static final List<String> BARRIERS =
            List.of("outgrow_barrier", "outgrow_loop_end", "outgrow_reduce", "outgrow_fork", "outgrow_enter_single");

    private Repetition() {}

    static boolean of(Block block) {
        return of(block, new HashSet<>());
    }

    private static boolean of(Block block, Set<Function> visited) {
        ControlFlow flow = new ControlFlow(block.function());
        if (!flow.isReachable(block) || isOnlyForFirstThread(flow, block)) {
            return false;
        }
        List<Loop> loops = flow.loopsAround(block).stream()
                .filter(loop -> !retriesExchange(loop))
                .toList();
        if (!loops.isEmpty()) {
            return instructionsOf(loops.getLast()).stream()
                    .noneMatch(each -> BARRIERS.stream().anyMatch(each::calls));
        }
        return visited.add(block.function())
                && block.function().calls().stream().anyMatch(call -> of(call.block(), visited));
    }

    private static boolean isOnlyForFirstThread(ControlFlow flow, Block block) {
        return flow.blocks().stream()
                .filter(each -> each.terminator().condition().isPresent()
                        && each.instructions().stream().anyMatch(call -> call.calls("outgrow_enter_single")))
                .anyMatch(test -> flow.dominates(test.successors().getFirst(), block));
    }

    private static boolean retriesExchange(Loop loop) {
        return loop.blocks().size() == 1
                && instructionsOf(loop).stream().anyMatch(each -> each.opcode() == Opcode.COMPARE_EXCHANGE);
    }

    private static List<Value> instructionsOf(Loop loop) {
        return loop.blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .toList();
    }
}
