package outgrow.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import outgrow.analysis.Obstacle.Kind;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** Lists the accesses of a loop to memory that can change. */
final class AccessCollector {
    private record Found(Value instruction, Access access) {}

    private final Program program;
    private final Rigour rigour;
    private final List<Found> found = new ArrayList<>();
    private Optional<Obstacle> obstacle = Optional.empty();

    AccessCollector(Program program, Evolution evolution, Loop loop) {
        this.program = program;
        this.rigour = evolution.rigour();
        loop.blocks().stream()
                .map(Block::terminator)
                .filter(last -> last.opcode() == Opcode.INVOKE)
                .findFirst()
                .ifPresent(invoke -> note(Kind.MAY_THROW, invoke));
        boolean reachedEnd = Step.walk(evolution, loop, step -> {
            visit(step);
            return obstacle.isEmpty() || rigour instanceof Rigour.Hint;
        });
        if (!reachedEnd) {
            note(Kind.TOO_COMPLEX, loop.header().terminator());
        }
    }

    /** Empty if the accesses are all that the loop does. */
    Optional<Obstacle> obstacle() {
        return obstacle;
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
                if (instruction.isVolatile() || instruction.isOrdered()) {
                    note(Kind.SYNCHRONISES, instruction);
                }
                boolean stores = instruction.opcode() == Opcode.STORE;
                add(step, stores ? 1 : 0, stores ? Use.WRITE : Use.READ);
            }
            case CALL, INVOKE -> visitCall(step);
            case ALLOCA -> note(Kind.LOCAL_STORAGE, instruction);
            case ATOMIC_UPDATE, COMPARE_EXCHANGE, FENCE -> note(Kind.SYNCHRONISES, instruction);
            case INDIRECT_BRANCH, BRANCHING_CALL, UNREACHABLE -> note(Kind.LEAVES_EARLY, instruction);
            case VARIADIC_ARGUMENT -> note(Kind.TOO_COMPLEX, instruction);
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
        } else if (rigour instanceof Rigour.Hint && call.calls("_FortranAAssign")) {
            addSection(step, 0, Use.WRITE);
            addSection(step, 1, Use.READ);
            note(Kind.CALL, call);
        } else if (call.callee().filter(PureFunctions::includes).isEmpty()) {
            note(call.calls("llvm.lifetime") || call.calls("llvm.stack") ? Kind.LOCAL_STORAGE : Kind.CALL, call);
        }
    }

    private void note(Kind kind, Value where) {
        if (obstacle.isEmpty()) {
            obstacle = Optional.of(new Obstacle(kind, where));
        }
    }

    private void add(Step step, int pointer, Use use) {
        Access access = step.access(program, pointer, use);
        if (!access.isKnown()) {
            note(Kind.ADDRESS, step.instruction());
        } else if (!readsConstant(access)) {
            found.add(new Found(step.instruction(), access));
        }
    }

    private void addSection(Step step, int descriptor, Use use) {
        LocalRecord.at(step.evolution(), step.instruction().operand(descriptor))
                .flatMap(local -> local.section(use, step.spans()))
                .ifPresent(access -> found.add(new Found(step.instruction(), access)));
    }

    private static boolean readsConstant(Access access) {
        return access.use() == Use.READ
                && access.liesOnlyIn(
                        base -> base.asVariable().filter(Variable::isReadOnly).isPresent());
    }
}
