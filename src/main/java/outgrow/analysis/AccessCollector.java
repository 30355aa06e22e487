package outgrow.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import outgrow.llvm.Block;
import outgrow.llvm.Type;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** Lists the accesses of a loop to memory that can change, going down into the functions that it calls. */
final class AccessCollector {
    private static final int MAX_INSTRUCTIONS = 40_000;

    private record Found(Value instruction, Access access) {}

    private final Program program;
    private final Evolution outermost;
    private final List<Found> found = new ArrayList<>();
    private int instructionsSeen;
    private boolean complete = true;

    AccessCollector(Program program, Evolution evolution, Loop loop, Span iterations) {
        this.program = program;
        this.outermost = evolution;
        visit(
                evolution,
                loop.blocks(),
                evolution.flow().loopsAround(loop.header()).size(),
                List.of(iterations));
    }

    /** Whether the accesses are all that the loop does. */
    boolean isComplete() {
        return complete;
    }

    List<Access> accesses() {
        return found.stream()
                .map(each -> outermost.rigour() instanceof Rigour.Proof proof
                                && proof.steering().contains(each.instruction())
                        ? each.access().as(Use.STEER)
                        : each.access())
                .toList();
    }

    /** {@code outer} already stands for the first {@code depth} loops around these blocks. */
    private void visit(Evolution evolution, Collection<Block> blocks, int depth, List<Span> outer) {
        for (Block block : blocks) {
            complete &= instructionsSeen <= MAX_INSTRUCTIONS;
            if (instructionsSeen > MAX_INSTRUCTIONS || (!complete && evolution.rigour() instanceof Rigour.Proof)) {
                return;
            }
            List<Span> spans = new ArrayList<>(outer);
            evolution.flow().loopsAround(block).stream()
                    .skip(depth)
                    .map(loop -> new Span(
                            evolution.counterOf(loop), Polynomial.ZERO, new Induction(evolution, loop).countAt(block)))
                    .forEach(spans::add);
            for (Value instruction : block.instructions()) {
                instructionsSeen++;
                visit(evolution, instruction, spans);
            }
        }
    }

    private void visit(Evolution evolution, Value instruction, List<Span> spans) {
        switch (instruction.opcode()) {
            case LOAD -> {
                complete &= !instruction.isVolatile() && !instruction.isOrdered();
                add(
                        instruction,
                        new Access(evolution.operand(instruction, 0), sizeOf(instruction.type()), Use.READ, spans));
            }
            case STORE -> {
                complete &= !instruction.isVolatile() && !instruction.isOrdered();
                Polynomial size = sizeOf(instruction.operand(0).type());
                add(instruction, new Access(evolution.operand(instruction, 1), size, Use.WRITE, spans));
            }
            case CALL -> visitCall(evolution, instruction, spans);
            case INVOKE -> {
                complete = false;
                visitCall(evolution, instruction, spans);
            }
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

    private void visitCall(Evolution evolution, Value call, List<Span> spans) {
        boolean copies = call.calls("llvm.memcpy.p") || call.calls("llvm.memmove.p");
        if (copies || call.calls("llvm.memset.p")) {
            add(call, new Access(evolution.operand(call, 0), evolution.operand(call, 2), Use.WRITE, spans));
            if (copies) {
                add(call, new Access(evolution.operand(call, 1), evolution.operand(call, 2), Use.READ, spans));
            }
            return;
        }
        Optional<Evolution> callee = evolution.enter(call);
        callee.ifPresent(inner -> visit(inner, inner.flow().blocks(), 0, spans));
        complete &= callee.isPresent()
                || call.callee().filter(PureFunctions::includes).isPresent();
    }

    private void add(Value instruction, Access access) {
        if (!access.address().isKnown() || !access.size().isKnown()) {
            complete = false;
        } else if (!readsConstant(access)) {
            found.add(new Found(instruction, access));
        }
    }

    private static boolean readsConstant(Access access) {
        return access.use() == Use.READ
                && access.bases()
                        .anyMatch(base ->
                                base.asVariable().filter(Variable::isReadOnly).isPresent());
    }

    private Polynomial sizeOf(Type type) {
        return Polynomial.of(program.module().sizeOf(type));
    }
}
