package outgrow.analysis;

import static outgrow.analysis.Polynomial.UNKNOWN;
import static outgrow.analysis.Polynomial.ZERO;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Operator;
import outgrow.llvm.Block;
import outgrow.llvm.Comparison;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/** The variables that a loop steps evenly, and how often it runs. A count below zero means none. */
final class Induction {
    /** A way out that is tested in every iteration, and how many times the test lets the loop go on. */
    private record Exit(Block block, Polynomial passes) {}

    private final Evolution evolution;
    private final Loop loop;
    private @Nullable List<Exit> firstExit; // none or one, once it has been looked for

    Induction(Evolution evolution, Loop loop) {
        this.evolution = evolution;
        this.loop = loop;
    }

    /** The value of a phi in the header. */
    Polynomial valueOf(Value phi) {
        Counter current = new Counter();
        Evolution oneRound = evolution.assuming(phi, Polynomial.of(current));
        Polynomial step = common(oneRound, phi, true).minus(Polynomial.of(current));
        Counter counter = evolution.counterOf(loop);
        return step.mentions(current) || step.mentions(counter)
                ? UNKNOWN
                : common(evolution, phi, false).plus(step.times(Polynomial.of(counter)));
    }

    /** How often a block of the loop can run. A {@code break} may make it less. */
    Polynomial countAt(Block block) {
        return exit().map(exit -> {
                    boolean afterTest =
                            !block.equals(exit.block()) && evolution.flow().dominates(exit.block(), block);
                    return afterTest
                            ? exit.passes()
                            : atLeastZero(exit.passes()).plus(1);
                })
                .orElse(UNKNOWN);
    }

    /** The counter's value once the loop has ended. */
    Polynomial finalCount() {
        return loop.exits().size() == 1
                ? exit().map(exit -> atLeastZero(exit.passes())).orElse(UNKNOWN)
                : UNKNOWN;
    }

    private static Polynomial atLeastZero(Polynomial count) {
        return count.apply(Operator.MAXIMUM, ZERO);
    }

    private Polynomial common(Evolution view, Value phi, boolean fromLatches) {
        List<Polynomial> values = phi.incoming().stream()
                .filter(way -> view.flow().isReachable(way.from()) && loop.contains(way.from()) == fromLatches)
                .map(way -> view.seenFrom(loop.header(), way.value()))
                .distinct()
                .toList();
        return values.size() == 1 ? values.getFirst() : UNKNOWN;
    }

    private Optional<Exit> exit() {
        if (firstExit == null) {
            firstExit = findExit().stream().toList();
        }
        return firstExit.stream().findFirst();
    }

    private Optional<Exit> findExit() {
        return loop.exits().stream()
                .filter(block -> loop.latches().stream()
                        .allMatch(latch -> evolution.flow().dominates(block, latch)))
                .map(block -> new Exit(block, passesOf(block)))
                .filter(exit -> exit.passes().isKnown())
                .findFirst();
    }

    private Polynomial passesOf(Block block) {
        Optional<Value> condition = block.terminator().condition();
        if (condition.isEmpty() || condition.get().opcode() != Opcode.COMPARE) {
            return UNKNOWN;
        }
        Value test = condition.get();
        if (!isOwn(test)) {
            return UNKNOWN;
        }
        Comparison goesOn = loop.contains(block.successors().getFirst())
                ? test.comparison()
                : test.comparison().negated();
        if (evolution.rigour() instanceof Rigour.Proof && !isProvable(test, goesOn)) {
            return UNKNOWN;
        }
        Polynomial excess = evolution.operand(test, 0).minus(evolution.operand(test, 1));
        return switch (goesOn) {
            case GREATER -> roundsWhilePositive(excess, true);
            case AT_LEAST -> roundsWhilePositive(excess.plus(1), true);
            case LESS -> roundsWhilePositive(excess.times(-1), true);
            case AT_MOST -> roundsWhilePositive(excess.times(-1).plus(1), true);
            case UNEQUAL -> roundsWhilePositive(excess, false);
            case EQUAL -> UNKNOWN;
        };
    }

    /** A test in an inner loop depends on that loop's counter too, and one outside never changes. */
    private boolean isOwn(Value test) {
        return test.isInstruction()
                && loop.contains(test.block())
                && evolution.flow().loopsAround(test.block()).getLast().equals(loop);
    }

    /**
     * The test must be of a variable that steps towards a fixed bound. An unsigned one agrees with a signed one for a
     * machine word that counts up from a small number, if it is the only way out: no loop lives to see the sign bit.
     * With another way out, the bound may stand for "never", and the count overflow or be negative.
     */
    private boolean isProvable(Value test, Comparison goesOn) {
        Counter counter = evolution.counterOf(loop);
        Polynomial variable = evolution.operand(test, 0);
        long step = variable.slopeIn(counter).asNumber().orElse(0);
        boolean upwards = (goesOn == Comparison.LESS || goesOn == Comparison.AT_MOST) && step > 0;
        boolean downwards = (goesOn == Comparison.GREATER || goesOn == Comparison.AT_LEAST) && step < 0;
        if (evolution.operand(test, 1).mentions(counter)) {
            return false;
        }
        boolean wide =
                !test.operand(0).type().isInteger() || test.operand(0).type().bits() == Long.SIZE;
        boolean onlyExit = loop.exits().size() == 1;
        if (!onlyExit && (wide || goesOn == Comparison.UNEQUAL)) {
            return false;
        }
        if (test.isUnsigned()) {
            return upwards
                    && wide
                    && test.operand(0).type().isInteger()
                    && variable.substitute(counter, ZERO).asNumber().orElse(-1) >= 0;
        }
        return upwards || downwards || (goesOn == Comparison.UNEQUAL && Math.abs(step) == 1);
    }

    /** Without {@code mayOvershoot} the margin reaches exactly zero, from either side. */
    private Polynomial roundsWhilePositive(Polynomial margin, boolean mayOvershoot) {
        Counter counter = evolution.counterOf(loop);
        Polynomial loss = margin.slopeIn(counter).times(-1);
        Polynomial initial = margin.substitute(counter, ZERO);
        return loss.equals(ZERO)
                ? UNKNOWN
                : (mayOvershoot ? initial.plus(loss).plus(-1) : initial).apply(Operator.DIVIDE, loss);
    }
}
