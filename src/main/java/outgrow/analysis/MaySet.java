package outgrow.analysis;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * All that a worksharing loop may read and write, local variables aside.
 *
 * <p>{@code leadsToBarrier} says that it also covers the way from the loop's start to a barrier. A loop with a
 * {@code pieceExit} is left by that block alone, and its iterations are linked by nothing but the footprint's memory.
 */
public record MaySet(Footprint footprint, boolean leadsToBarrier, Optional<Block> pieceExit) {
    private static final List<String> LOCAL_CALLS =
            List.of("llvm.lifetime", "__kmpc_global_thread_num", "__kmpc_for_static_fini", "outgrow_loop_begin");

    public static Optional<MaySet> of(Program program, Loop loop, Value start, WriteSet writes) {
        List<Block> exits = loop.exits();
        if (exits.size() != 1 || exits.getFirst().terminator().condition().isEmpty()) {
            return Optional.empty();
        }
        Block exit = exits.getFirst();
        Block after = loop.after(exit);
        ControlFlow flow = program.flowOf(exit.function());
        boolean startsLocally = WriteSet.wayInto(loop, start, flow).stream().allMatch(MaySet::isLocal);
        boolean independent = startsLocally
                && !writes.includesLocal()
                && loop.header().phis().size() == 1
                && after.phis().isEmpty()
                && !leavesValues(loop, exit, flow);
        return writes.withReads()
                .map(footprint -> new MaySet(
                        footprint,
                        startsLocally && leadsToBarrier(after),
                        Optional.of(exit).filter(_ -> independent)));
    }

    private static boolean leavesValues(Loop loop, Block exit, ControlFlow flow) {
        return loop.blocks().stream()
                .filter(block -> flow.dominates(block, exit))
                .flatMap(block -> block.instructions().stream())
                .flatMap(instruction -> instruction.users().stream())
                .anyMatch(user -> !loop.contains(user.block()));
    }

    private static boolean leadsToBarrier(Block from) {
        Set<Block> visited = new HashSet<>();
        for (Block block = from; visited.add(block); block = block.successors().getFirst()) {
            for (Value instruction : block.instructions()) {
                if (!isLocal(instruction)) {
                    return instruction.calls("__kmpc_barrier");
                }
            }
            if (block.successors().size() != 1) {
                return false;
            }
        }
        return false;
    }

    /** Whether an instruction touches at most the thread's own frame. */
    private static boolean isLocal(Value instruction) {
        return switch (instruction.opcode()) {
            // libomp's calls take a thread number, which ours do not, so its load goes away.
            case LOAD ->
                instruction.operand(0).withoutOffsets().opcode() == Opcode.ALLOCA
                        || instruction.users().stream()
                                .allMatch(user ->
                                        user.calls("__kmpc_") && user.operand(1).equals(instruction));
            case STORE -> instruction.operand(1).withoutOffsets().opcode() == Opcode.ALLOCA;
            case CALL -> LOCAL_CALLS.stream().anyMatch(instruction::calls);
            case INVOKE, FENCE -> false;
            default -> Writes.none(instruction);
        };
    }
}
