package outgrow.distribute;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import outgrow.analysis.Loop;
import outgrow.analysis.SplittableLoop;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** Copies a loop into a function that runs its iterations from a first to a last. */
final class LoopPart {
    static final String NAME = "outgrow.part";

    private final IrModule module;
    private final SplittableLoop split;
    private final Loop loop;
    private final Function function;
    private final Map<Value, Value> values = new HashMap<>();
    private final Map<Block, Block> blocks = new HashMap<>();

    private LoopPart(IrModule module, SplittableLoop split) {
        this.module = module;
        this.split = split;
        this.loop = split.loop();
        Type signature = module.nothing().functionOf(List.of(module.pointer(), module.word(), module.word()));
        function = module.define(NAME, signature).withTargetOf(loop.header().function());
    }

    /** What the loop uses of the function around it. */
    static List<Value> inputsOf(Loop loop) {
        return loop.instructions().stream()
                .flatMap(instruction -> instruction.operands().stream())
                .filter(value -> value.isInstruction() ? !loop.contains(value.block()) : value.isParameter())
                .distinct()
                .toList();
    }

    /** The function's first argument is {@code frame}, which holds {@link #inputsOf} the loop. */
    static Function emit(IrModule module, SplittableLoop split, Frame frame) {
        LoopPart part = new LoopPart(module, split);
        part.enter(frame.at(part.function.parameters().getFirst()));
        part.copyInstructions();
        part.connect();
        part.bound();
        return part.function;
    }

    /** The value of an induction variable after so many iterations. */
    static Value advanced(IrModule module, Builder builder, Value start, long step, Value iterations) {
        Value distance = builder.binary(Opcode.MULTIPLY, iterations, builder.word(step));
        return start.type().isPointer()
                ? builder.element(module.integer(8), start, List.of(distance))
                : builder.binary(Opcode.ADD, start, builder.resize(distance, start.type(), true));
    }

    private void enter(Frame frame) {
        blocks.put(split.preheader(), function.entry());
        loop.blocks().forEach(block -> blocks.put(block, function.addBlock()));
        Builder entry = Builder.atEnd(module, function.entry());
        List<Value> inputs = inputsOf(loop);
        for (int i = 0; i < inputs.size(); i++) {
            values.put(inputs.get(i), frame.load(entry, i));
        }
        entry.jump(copyOf(loop.header()));
        Block exit = function.addBlock();
        Builder.atEnd(module, exit).returnNothing();
        loop.header().successors().forEach(successor -> blocks.putIfAbsent(successor, exit));
    }

    private void copyInstructions() {
        for (Block block : loop.blocks()) {
            Builder builder = Builder.atEnd(module, copyOf(block));
            for (Value original : block.instructions()) {
                values.put(
                        original,
                        original.opcode() == Opcode.PHI ? builder.phi(original.type()) : builder.copy(original));
            }
        }
    }

    private void connect() {
        for (Value original : loop.instructions()) {
            if (original.opcode() == Opcode.PHI) {
                original.incoming().stream()
                        .filter(way -> blocks.containsKey(way.from()))
                        .forEach(way -> copyOf(original).addIncoming(incoming(original, way), copyOf(way.from())));
            } else {
                List<Value> operands = original.operands();
                for (int i = 0; i < operands.size(); i++) {
                    copyOf(original).setOperand(i, copyOf(operands.get(i)));
                }
            }
        }
    }

    private Value incoming(Value phi, Value.Incoming way) {
        if (loop.contains(way.from())) {
            return copyOf(way.value());
        }
        Builder entry = Builder.before(module, function.entry().terminator());
        return advanced(
                module,
                entry,
                copyOf(way.value()),
                requireNonNull(split.steps().get(phi)),
                function.parameters().get(1));
    }

    /** Replaces the loop's own test with a count. */
    private void bound() {
        Block header = copyOf(loop.header());
        Value iteration = Builder.before(module, header.first()).phi(module.word());
        Value test = header.terminator();
        Builder builder = Builder.before(module, test);
        Value next = builder.binary(Opcode.ADD, iteration, builder.word(1));
        iteration.addIncoming(function.parameters().get(1), function.entry());
        for (Block block : loop.blocks()) {
            block.successors().stream()
                    .filter(loop.header()::equals)
                    .forEach(_ -> iteration.addIncoming(next, copyOf(block)));
        }
        boolean staysIfTrue = loop.contains(loop.header().successors().getFirst());
        test.setCondition(builder.compare(
                staysIfTrue ? Comparison.AT_MOST : Comparison.GREATER,
                iteration,
                function.parameters().get(2)));
    }

    private Value copyOf(Value value) {
        return value.asBlock().map(block -> copyOf(block).label()).orElse(values.getOrDefault(value, value));
    }

    private Block copyOf(Block block) {
        return requireNonNull(blocks.get(block));
    }
}
