package outgrow.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import outgrow.analysis.Symbol.Bound;
import outgrow.llvm.Block;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** An instruction that a loop runs, perhaps in a function that it calls, with the loops around it from the outermost in. */
record Step(Evolution evolution, Value instruction, List<Span> spans) {
    private static final int MAX_INSTRUCTIONS = 40_000;

    /**
     * Shows the steps of iterations {@link Bound#FIRST} to {@link Bound#LAST} to a visitor, until it returns false. A call
     * is replaced by its function's steps where they are at hand. Returns whether it got through all of them.
     */
    static boolean walk(Evolution evolution, Loop loop, Predicate<Step> visitor) {
        Polynomial first = Polynomial.of(Bound.FIRST);
        Span iterations = new Span(
                evolution.counterOf(loop),
                first,
                Polynomial.of(Bound.LAST).minus(first).plus(1));
        int depth = evolution.flow().loopsAround(loop.header()).size();
        return new Walk(visitor).visit(evolution, loop.blocks(), depth, List.of(iterations));
    }

    Polynomial operand(int index) {
        return evolution.operand(instruction, index);
    }

    /** For a load, a store or a block copy: the access through one of its operands. */
    Access access(Program program, int pointer, Use use) {
        Polynomial size = switch (instruction.opcode()) {
            case LOAD -> Polynomial.of(program.module().sizeOf(instruction.type()));
            case STORE ->
                Polynomial.of(program.module().sizeOf(instruction.operand(0).type()));
            default -> operand(2);
        };
        return new Access(operand(pointer), size, use, spans);
    }

    private static final class Walk {
        private final Predicate<Step> visitor;
        private int instructionsLeft = MAX_INSTRUCTIONS;

        Walk(Predicate<Step> visitor) {
            this.visitor = visitor;
        }

        /** {@code outer} already stands for the first {@code depth} loops around these blocks. */
        boolean visit(Evolution evolution, Collection<Block> blocks, int depth, List<Span> outer) {
            Map<Loop, Induction> inductions = new HashMap<>();
            for (Block block : blocks) {
                List<Value> instructions = block.instructions();
                List<Value> effective =
                        instructions.stream().filter(Walk::mayHaveEffect).toList();
                List<Span> spans = new ArrayList<>(outer);
                if (!effective.isEmpty()) {
                    for (Loop loop : evolution.flow().loopsAround(block).stream()
                            .skip(depth)
                            .toList()) {
                        Induction induction = inductions.computeIfAbsent(loop, _ -> new Induction(evolution, loop));
                        spans.add(new Span(evolution.counterOf(loop), Polynomial.ZERO, induction.countAt(block)));
                    }
                }
                instructionsLeft -= instructions.size();
                if (instructionsLeft < 0
                        || !effective.stream().allMatch(each -> visit(new Step(evolution, each, spans)))) {
                    return false;
                }
            }
            return true;
        }

        private static boolean mayHaveEffect(Value instruction) {
            return switch (instruction.opcode()) {
                case ELEMENT_POINTER, SIGN_EXTEND, ADD, SUBTRACT, MULTIPLY, COMPARE, BRANCH, PHI, OTHER -> false;
                default -> true;
            };
        }

        private boolean visit(Step step) {
            Opcode opcode = step.instruction().opcode();
            Optional<Evolution> callee = opcode == Opcode.CALL || opcode == Opcode.INVOKE
                    ? step.evolution().enter(step.instruction())
                    : Optional.empty();
            return callee.map(inner -> visit(inner, inner.flow().blocks(), 0, step.spans()))
                    .orElseGet(() -> visitor.test(step));
        }
    }
}
