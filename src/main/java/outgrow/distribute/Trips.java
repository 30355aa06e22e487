package outgrow.distribute;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.analysis.ControlFlow;
import outgrow.analysis.Loop;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Counts the iterations of one function's loops. Where it can, it reads the count off the loop's own variable at the exit.
 * A counter inside the loop would be a 64-bit sum to the vectoriser, which halves the width of a loop over floats.
 */
final class Trips {
    private record Stepping(Value phi, Value start, long step) {}

    private final IrModule module;
    private final ControlFlow flow;
    private final Map<Block, Value> tops = new HashMap<>();

    Trips(IrModule module, ControlFlow flow) {
        this.module = module;
        this.flow = flow;
    }

    /** Returns a local variable that grows by the loop's iterations. */
    Value counterOf(Loop loop) {
        Builder entry = Builder.before(module, flow.blocks().getFirst().first());
        Value counter = entry.local(module.word());
        entry.store(entry.word(0), counter);
        countLastIteration(loop, entry, counter);
        Optional<Stepping> stepping = steppingOf(loop);
        if (stepping.isEmpty()) {
            oncePerIteration(loop).forEach(place -> add(Builder.before(module, place), counter, entry.word(1)));
            return counter;
        }
        for (Block exit : exitsOf(loop)) {
            Builder builder = atTopOf(exit);
            add(builder, counter, stepsOf(builder, loop, stepping.get()));
        }
        return counter;
    }

    /** One that ends in a break reaches no latch. It counts if it has computed something by then. */
    private void countLastIteration(Loop loop, Builder entry, Value counter) {
        if (!hasOwnLatches(loop)) {
            return;
        }
        Value begun = entry.local(module.word());
        entry.store(entry.word(0), begun);
        loop.blocks().stream()
                .filter(block ->
                        isOwn(loop, block) && block.instructions().stream().anyMatch(Trips::computes))
                .forEach(block -> Builder.before(module, block.terminator()).store(entry.word(1), begun));
        loop.latches()
                .forEach(latch -> Builder.before(module, latch.terminator()).store(entry.word(0), begun));
        for (Block exit : exitsOf(loop)) {
            Builder builder = atTopOf(exit);
            add(builder, counter, builder.load(module.word(), begun));
            builder.store(builder.word(0), begun);
        }
    }

    private static boolean computes(Value instruction) {
        return instruction.isFloatingArithmetic()
                || (instruction.opcode() == Opcode.CALL && instruction.type().isFloating())
                || (instruction.opcode() == Opcode.STORE
                        && instruction.operand(0).type().isFloating());
    }

    /** The distance has no sign, since a variable may cover more than half of its type's range. */
    private Value stepsOf(Builder builder, Loop loop, Stepping stepping) {
        Value start = stepping.start();
        Optional<Value> tabulated = tabulatedEndOf(loop, stepping);
        Value end = tabulated.orElse(stepping.phi());
        Value distance = stepping.step() > 0
                ? builder.binary(Opcode.SUBTRACT, end, start)
                : builder.binary(Opcode.SUBTRACT, start, end);
        if (tabulated.isPresent()) { // a table may fall, and the loop is then empty
            Value zero = distance.type().constant(0);
            distance = builder.select(builder.compare(Comparison.LESS, distance, zero), zero, distance);
        }
        return builder.binary(
                Opcode.DIVIDE, builder.resize(distance, module.word(), false), builder.word(Math.abs(stepping.step())));
    }

    /** Without those for exceptions, which leave their counts behind. */
    List<Block> exitsOf(Loop loop) {
        return loop.blocks().stream()
                .flatMap(block -> block.successors().stream())
                .filter(block -> !loop.contains(block) && !topOf(block).isLandingPad())
                .distinct()
                .toList();
    }

    /** After what has been put there so far. */
    Builder atTopOf(Block block) {
        return Builder.before(module, topOf(block));
    }

    /** A latch that lies in an inner loop runs too often, and the header once more than the body. */
    List<Value> oncePerIteration(Loop loop) {
        return (hasOwnLatches(loop)
                        ? loop.blocks().stream().filter(loop.latches()::contains)
                        : Stream.of(loop.header()))
                .map(Block::terminator)
                .toList();
    }

    private boolean hasOwnLatches(Loop loop) {
        return loop.latches().stream().allMatch(latch -> isOwn(loop, latch));
    }

    private boolean isOwn(Loop loop, Block block) {
        return flow.loopsAround(block).getLast().equals(loop);
    }

    private Value topOf(Block block) {
        return tops.computeIfAbsent(block, Block::firstAfterPhis);
    }

    private void add(Builder builder, Value counter, Value amount) {
        builder.store(builder.binary(Opcode.ADD, builder.load(module.word(), counter), amount), counter);
    }

    /** The variable that the loop tests, if it is tested before the body and only the loop leads to its exits. */
    private Optional<Stepping> steppingOf(Loop loop) {
        boolean plain = loop.latches().stream()
                        .allMatch(latch -> latch.successors().size() == 1)
                && exitsOf(loop).stream().allMatch(exit -> loop.blocks().containsAll(flow.predecessorsOf(exit)));
        return loop.header().phis().stream()
                .filter(phi -> plain && phi.type().isInteger() && phi.operandCount() == 2)
                .filter(phi -> phi.type().bits() >= Integer.SIZE && phi.type().isWord() && isTested(phi))
                .flatMap(phi -> steppingOf(loop, phi).stream())
                .findFirst();
    }

    /**
     * The bound of {@code for (k = start[r]; k < start[r + 1]; k++)}. Such loops are short,
     * and working out the variable's last value would cost several instructions for each row.
     */
    private Optional<Value> tabulatedEndOf(Loop loop, Stepping stepping) {
        boolean leftByTest = loop.blocks().stream()
                .allMatch(block -> block.equals(loop.header()) || loop.blocks().containsAll(block.successors()));
        return loop.header()
                .terminator()
                .condition()
                .filter(test -> leftByTest
                        && stepping.step() == 1
                        && test.opcode() == Opcode.COMPARE
                        && test.comparison() == Comparison.LESS
                        && test.operand(0).equals(stepping.phi()))
                .map(test -> test.operand(1))
                .filter(end -> end.opcode() == Opcode.LOAD && isNextEntry(end, stepping.start()));
    }

    private static boolean isNextEntry(Value end, Value start) {
        if (start.opcode() != Opcode.LOAD
                || end.operand(0).opcode() != Opcode.ELEMENT_POINTER
                || start.operand(0).opcode() != Opcode.ELEMENT_POINTER) {
            return false;
        }
        Value next = unextended(end.operand(0).operands().getLast());
        return next.opcode() == Opcode.ADD
                && next.operand(0).equals(unextended(start.operand(0).operands().getLast()))
                && next.operand(1).asNumber().orElse(0) == 1
                && Flags.nameOf(end.operand(0).operand(0))
                        .equals(Flags.nameOf(start.operand(0).operand(0)));
    }

    private static Value unextended(Value index) {
        return index.opcode() == Opcode.SIGN_EXTEND || index.opcode() == Opcode.ZERO_EXTEND ? index.operand(0) : index;
    }

    private static boolean isTested(Value value) {
        return value.users().stream()
                .anyMatch(user -> user.opcode() == Opcode.COMPARE
                        || ((user.opcode() == Opcode.SIGN_EXTEND || user.opcode() == Opcode.ZERO_EXTEND)
                                && isTested(user)));
    }

    private static Optional<Stepping> steppingOf(Loop loop, Value phi) {
        int back = loop.contains(phi.incoming().getFirst().from()) ? 0 : 1;
        Value next = phi.operand(back);
        boolean steps = (next.opcode() == Opcode.ADD || next.opcode() == Opcode.SUBTRACT)
                && next.operand(0).equals(phi);
        long amount = steps ? next.operand(1).asNumber().orElse(0) : 0;
        return amount == 0 || loop.contains(phi.incoming().get(1 - back).from())
                ? Optional.empty()
                : Optional.of(new Stepping(phi, phi.operand(1 - back), next.opcode() == Opcode.ADD ? amount : -amount));
    }
}
