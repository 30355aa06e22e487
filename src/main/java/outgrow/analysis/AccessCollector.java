package outgrow.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import outgrow.analysis.Symbol.Given;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** Lists the accesses of a loop to memory that may be shared, going down into the functions that it calls. */
final class AccessCollector {
    private static final int MAX_INSTRUCTIONS = 40_000;

    private final Program program;
    private final List<Access> accesses = new ArrayList<>();
    private int instructionsSeen;

    AccessCollector(Program program) {
        this.program = program;
    }

    List<Access> collect(Evolution evolution, Loop loop, Span iterations) {
        int depth = evolution.flow().loopsAround(loop.header()).size();
        visit(evolution, loop.blocks(), depth, List.of(iterations));
        return accesses;
    }

    /** {@code outer} already stands for the first {@code depth} loops around these blocks. */
    private void visit(Evolution evolution, Collection<Block> blocks, int depth, List<Span> outer) {
        for (Block block : blocks) {
            if (instructionsSeen > MAX_INSTRUCTIONS) {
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
            case LOAD -> add(evolution.operand(instruction, 0), sizeOf(instruction.type()), false, spans);
            case STORE ->
                add(
                        evolution.operand(instruction, 1),
                        sizeOf(instruction.operand(0).type()),
                        true,
                        spans);
            case CALL, INVOKE -> visitCall(evolution, instruction, spans);
            default -> {}
        }
    }

    private void visitCall(Evolution evolution, Value call, List<Span> spans) {
        boolean copies = call.calls("llvm.memcpy") || call.calls("llvm.memmove");
        if (copies || call.calls("llvm.memset")) {
            add(evolution.operand(call, 0), evolution.operand(call, 2), true, spans);
        }
        if (copies) {
            add(evolution.operand(call, 1), evolution.operand(call, 2), false, spans);
        }
        evolution.enter(call).ifPresent(callee -> visit(callee, callee.flow().blocks(), 0, spans));
    }

    private void add(Polynomial address, Polynomial size, boolean writes, List<Span> spans) {
        if (address.isKnown() && size.isKnown() && !isOnEveryRank(address)) {
            accesses.add(new Access(address, size, writes, spans));
        }
    }

    /** The thread's own variables, and constants. */
    private static boolean isOnEveryRank(Polynomial address) {
        return address.terms().keySet().stream()
                .flatMap(product -> product.factors().keySet().stream())
                .anyMatch(symbol -> symbol instanceof Given(Value base)
                        && (base.opcode() == Opcode.ALLOCA
                                || base.asVariable()
                                        .filter(variable -> variable.isReadOnly())
                                        .isPresent()));
    }

    private Polynomial sizeOf(Type type) {
        return Polynomial.of(program.module().sizeOf(type));
    }
}
