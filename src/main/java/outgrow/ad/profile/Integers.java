package outgrow.ad.profile;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.analysis.Loop;
import outgrow.llvm.Block;
import outgrow.llvm.Comparison;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/** The integers and addresses of a function, as a walk along its path computes them. */
final class Integers {
    private static final int MOST_TERMS = 24;

    private final IrModule module;
    private final Map<Value, Sum> sums = new HashMap<>();
    private final Map<Sum, Sum> memory = new HashMap<>();
    /** Numbers stand for compound unknowns, which keeps sums flat. */
    private final Map<List<Object>, Integer> unknowns = new HashMap<>();

    Integers(IrModule module) {
        this.module = module;
    }

    Sum of(Value value) {
        Sum known = sums.get(value);
        return known != null
                ? known
                : value.asNumber().isPresent()
                        ? Sum.of(value.asNumber().getAsLong())
                        : value.isConstantExpression() && value.opcode() == Opcode.ELEMENT_POINTER
                                ? offsetOf(value)
                                : Sum.unknown(value);
    }

    void bind(Value value, Sum sum) {
        sums.put(value, sum);
    }

    static Sum fresh() {
        return Sum.unknown(new Object());
    }

    void execute(Value instruction) {
        if (instruction.opcode() == Opcode.STORE) {
            memory.put(of(instruction.operand(1)), of(instruction.operand(0)));
        } else if (instruction.type().isWord() && instruction.opcode() != Opcode.ALLOCA) {
            Sum sum = compute(instruction);
            sums.put(instruction, sum.terms().size() > MOST_TERMS ? named(List.of(sum)) : sum);
        }
    }

    private Sum compute(Value instruction) {
        return switch (instruction.opcode()) {
            case ADD -> of(instruction.operand(0)).plus(of(instruction.operand(1)));
            case SUBTRACT ->
                of(instruction.operand(0)).plus(of(instruction.operand(1)).times(-1));
            case MULTIPLY -> of(instruction.operand(0)).times(of(instruction.operand(1)));
            case SIGN_EXTEND, ZERO_EXTEND, TRUNCATE, FREEZE, POINTER_TO_INTEGER, INTEGER_TO_POINTER ->
                of(instruction.operand(0));
            case ELEMENT_POINTER -> offsetOf(instruction);
            case LOAD -> memory.computeIfAbsent(of(instruction.operand(0)), _ -> fresh());
            case CALL, INVOKE, COMPARE, OTHER -> fresh();
            default ->
                named(Stream.<Object>concat(
                                Stream.of(instruction.opcode()),
                                instruction.operands().stream().map(this::of))
                        .toList());
        };
    }

    private Sum named(List<Object> parts) {
        return Sum.unknown(unknowns.computeIfAbsent(parts, _ -> unknowns.size()));
    }

    private Sum offsetOf(Value pointer) {
        Type type = pointer.indexedType();
        Sum address = of(pointer.operand(0));
        for (int i = 1; i < pointer.operandCount(); i++) {
            Sum index = of(pointer.operand(i));
            if (i > 1 && type.isStruct()) {
                address = address.plus(Sum.of(module.offsetOf(type, (int) index.constant())));
                type = type.fields().get((int) index.constant());
            } else {
                type = i > 1 ? type.element() : type;
                address = address.plus(index.times(module.sizeOf(type)));
            }
        }
        return address;
    }

    /** How often a loop's body runs, if its header compares a counter that starts and steps by constants, and it is at most {@code most}. */
    OptionalInt tripsOf(Loop loop, Block from, int most) {
        Optional<Value> test =
                loop.header().terminator().condition().filter(condition -> condition.opcode() == Opcode.COMPARE);
        if (test.isEmpty()) {
            return OptionalInt.empty();
        }
        Value compared = test.orElseThrow().operand(0);
        Value counter = compared.opcode() == Opcode.SIGN_EXTEND || compared.opcode() == Opcode.ZERO_EXTEND
                ? compared.operand(0)
                : compared;
        if (counter.opcode() != Opcode.PHI
                || !counter.block().equals(loop.header())
                || counter.incoming().size() != 2) {
            return OptionalInt.empty();
        }
        boolean startsFirst = counter.incoming().getFirst().from().equals(from);
        Sum start = of(counter.operand(startsFirst ? 0 : 1));
        Value next = counter.operand(startsFirst ? 1 : 0);
        Sum limit = of(test.orElseThrow().operand(1));
        boolean adds = (next.opcode() == Opcode.ADD || next.opcode() == Opcode.SUBTRACT)
                && next.operand(0).equals(counter);
        boolean advances =
                next.opcode() == Opcode.ELEMENT_POINTER && next.operand(0).equals(counter);
        Sum stride = advances
                ? offsetOf(next).plus(of(counter).times(-1))
                : adds ? of(next.operand(1)).times(next.opcode() == Opcode.ADD ? 1 : -1) : fresh();
        Sum distance = start.plus(limit.times(-1));
        if (!stride.isConstant() || !distance.isConstant()) {
            return OptionalInt.empty();
        }
        boolean staysIfTrue = loop.contains(loop.header().successors().getFirst());
        Comparison comparison = test.orElseThrow().comparison();
        return IntStream.rangeClosed(0, most)
                .filter(trips -> comparison.holds(distance.constant() + trips * stride.constant(), 0) != staysIfTrue)
                .findFirst();
    }
}
