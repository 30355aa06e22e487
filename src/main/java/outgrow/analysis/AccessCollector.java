package outgrow.analysis;

import java.util.ArrayList;
import java.util.List;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** Lists the accesses of a loop to memory that can change. */
final class AccessCollector {
    private record Found(Value instruction, Access access) {}

    private final Program program;
    private final Rigour rigour;
    private final List<Found> found = new ArrayList<>();
    private boolean complete;

    AccessCollector(Program program, Evolution evolution, Loop loop) {
        this.program = program;
        this.rigour = evolution.rigour();
        complete = loop.blocks().stream().noneMatch(block -> block.terminator().opcode() == Opcode.INVOKE);
        boolean reachedEnd = Step.walk(evolution, loop, step -> {
            visit(step);
            return complete || rigour instanceof Rigour.Hint;
        });
        complete &= reachedEnd;
    }

    /** Whether the accesses are all that the loop does. */
    boolean isComplete() {
        return complete;
    }

    List<Access> accesses() {
        return found.stream()
                .map(each ->
                        rigour instanceof Rigour.Proof proof && proof.steering().contains(each.instruction())
                                ? each.access().as(Use.STEER)
                                : each.access())
                .toList();
    }

    private void visit(Step step) {
        Value instruction = step.instruction();
        switch (instruction.opcode()) {
            case LOAD, STORE -> {
                complete &= !instruction.isVolatile() && !instruction.isOrdered();
                boolean stores = instruction.opcode() == Opcode.STORE;
                add(step, stores ? 1 : 0, stores ? Use.WRITE : Use.READ);
            }
            case CALL, INVOKE -> visitCall(step);
            case ALLOCA,
                    ATOMIC_UPDATE,
                    COMPARE_EXCHANGE,
                    FENCE,
                    VARIADIC_ARGUMENT,
                    INDIRECT_BRANCH,
                    BRANCHING_CALL,
                    UNREACHABLE -> complete = false;
            default -> {}
        }
    }

    private void visitCall(Step step) {
        Value call = step.instruction();
        if (Writes.isBlockWrite(call)) {
            add(step, 0, Use.WRITE);
            if (!call.calls("llvm.memset")) {
                add(step, 1, Use.READ);
            }
        } else {
            complete &= call.callee().filter(PureFunctions::includes).isPresent();
        }
    }

    private void add(Step step, int pointer, Use use) {
        Access access = step.access(program, pointer, use);
        if (!access.isKnown()) {
            complete = false;
        } else if (!readsConstant(access)) {
            found.add(new Found(step.instruction(), access));
        }
    }

    private static boolean readsConstant(Access access) {
        return access.use() == Use.READ
                && access.bases()
                        .anyMatch(base ->
                                base.asVariable().filter(Variable::isReadOnly).isPresent());
    }
}
