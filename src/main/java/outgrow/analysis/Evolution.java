package outgrow.analysis;

import static outgrow.analysis.Polynomial.ONE;
import static outgrow.analysis.Polynomial.UNKNOWN;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Given;
import outgrow.analysis.Symbol.Operator;
import outgrow.llvm.Block;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * The integers and pointers of one call of a function, as polynomials in loop counters. In
 *
 * <pre>for (i = 2; i < n; i += 3) a[i] = 0;</pre>
 *
 * the loop has a counter t that starts at zero, the induction variable i is 2 + 3t, and the store's address is
 * a + 16 + 24t.
 *
 * <p>It assumes that the loop leaves alone what it loads addresses from. Beyond that, see {@link Rigour}.
 */
final class Evolution {
    private static final int MAX_CALL_DEPTH = 5;
    private static final int MAX_EXPRESSION_DEPTH = 200;

    private record Caller(Evolution evolution, Value call, int depth) {}

    private final Program program;
    private final Rigour rigour;
    private final ControlFlow flow;
    private final Predicate<Value> isGiven;
    private final @Nullable Caller caller;
    private final Map<Loop, Counter> counters;
    private final Map<Value, Polynomial> known;
    private final Map<Value, Evolution> callees = new HashMap<>();
    private int expressionDepth;

    /** {@code isGiven} tells which instructions and arguments can be taken as they are. */
    Evolution(Program program, Rigour rigour, Function function, Predicate<Value> isGiven) {
        this(program, rigour, program.flowOf(function), isGiven, null, new HashMap<>(), new HashMap<>());
        program.startAnalysis();
    }

    private Evolution(
            Program program,
            Rigour rigour,
            ControlFlow flow,
            Predicate<Value> isGiven,
            @Nullable Caller caller,
            Map<Loop, Counter> counters,
            Map<Value, Polynomial> known) {
        this.program = program;
        this.rigour = rigour;
        this.flow = flow;
        this.isGiven = isGiven;
        this.caller = caller;
        this.counters = counters;
        this.known = known;
    }

    Rigour rigour() {
        return rigour;
    }

    ControlFlow flow() {
        return flow;
    }

    Counter counterOf(Loop loop) {
        return counters.computeIfAbsent(loop, _ -> new Counter());
    }

    void assume(Value value, Polynomial polynomial) {
        known.put(value, polynomial);
    }

    /** A copy that knows one more thing, and whose conclusions do not leak back. */
    Evolution assuming(Value value, Polynomial polynomial) {
        Evolution copy = new Evolution(program, rigour, flow, isGiven, caller, counters, new HashMap<>(known));
        copy.expressionDepth = expressionDepth;
        copy.assume(value, polynomial);
        return copy;
    }

    Polynomial operand(Value user, int index) {
        return user.isInstruction() ? seenFrom(user.block(), user.operand(index)) : of(user.operand(index));
    }

    /** A value as a block sees it: loops that have ended by then have their counters at the end. */
    Polynomial seenFrom(Block block, Value value) {
        Polynomial result = of(value);
        if (result.asNumber().isEmpty()
                && value.isInstruction()
                && !value.block().equals(block)) {
            for (Loop loop : flow.loopsAround(value.block()).reversed()) {
                if (!loop.contains(block) && result.mentions(counterOf(loop))) {
                    result = result.substitute(counterOf(loop), new Induction(this, loop).finalCount());
                }
            }
        }
        return result;
    }

    /** The called function with these arguments, if its code is at hand. */
    Optional<Evolution> enter(Value call) {
        Optional<Evolution> inner = Optional.ofNullable(callees.get(call))
                .or(() -> call.callee()
                        .filter(callee -> callee.hasBody() && !callee.isReplaceable() && callDepth() < MAX_CALL_DEPTH)
                        .filter(callee -> !callee.equals(call.block().function()))
                        .filter(callee -> callee.signature().equals(call.calledSignature()))
                        .map(callee -> bind(call, callee)));
        inner.ifPresent(evolution -> callees.put(call, evolution));
        return inner;
    }

    /** What a pointer is an offset from, as far up the calls as that can be followed. */
    Value baseOf(Value pointer) {
        Value base = pointer.withoutOffsets();
        return caller != null && base.isParameter() && !caller.call().passesCopy(base.parameterIndex())
                ? caller.evolution().baseOf(caller.call().operand(base.parameterIndex()))
                : base;
    }

    /** What the caller passes for a parameter. Empty in the outermost function. */
    Optional<Operand> argumentFor(Value parameter) {
        return Optional.ofNullable(caller)
                .map(from -> new Operand(from.evolution(), from.call(), parameter.parameterIndex()));
    }

    /** What a call returns, if that is one value in a function whose code is at hand. */
    Optional<Operand> resultOf(Value call) {
        return enter(call).flatMap(inner -> inner.onlyReturn().map(exit -> new Operand(inner, exit, 0)));
    }

    boolean isGiven(Value value) {
        return isGiven.test(value);
    }

    boolean isOutermost() {
        return caller == null;
    }

    private int callDepth() {
        return caller == null ? 0 : caller.depth();
    }

    private Evolution bind(Value call, Function callee) {
        Caller here = new Caller(this, call, callDepth() + 1);
        return new Evolution(
                program, rigour, program.flowOf(callee), _ -> false, here, new HashMap<>(), new HashMap<>());
    }

    private Polynomial of(Value value) {
        Polynomial result = known.get(value);
        if (result == null) {
            expressionDepth++;
            result = value.type().isWord() && expressionDepth < MAX_EXPRESSION_DEPTH && program.spendStep()
                    ? derive(value)
                    : UNKNOWN;
            expressionDepth--;
            known.put(value, result);
        }
        return result;
    }

    private Polynomial derive(Value value) {
        if (value.asNumber().isPresent()) {
            return Polynomial.of(value.asNumber().getAsLong());
        }
        if (value.equals(value.type().zero())) {
            return Polynomial.ZERO;
        }
        if (caller != null && value.isParameter()) {
            int index = value.parameterIndex();
            return caller.call().passesCopy(index)
                    ? UNKNOWN
                    : caller.evolution().operand(caller.call(), index);
        }
        if (value.asVariable().filter(variable -> !variable.isThreadLocal()).isPresent()) {
            return Polynomial.of(new Given(value));
        }
        Polynomial computed = rigour.follows(value) ? arithmetic(value) : UNKNOWN;
        if (computed.isKnown() || value.isConstant()) {
            return computed;
        }
        if (isGiven.test(value)) {
            return Polynomial.of(new Given(value));
        }
        return switch (value.opcode()) {
            case LOAD -> {
                rigour.reliesOn(value);
                Optional<Polynomial> stored = rigour instanceof Rigour.Hint ? storedInLocal(value) : Optional.empty();
                yield stored.orElseGet(() -> operand(value, 0).load(value.type()));
            }
            case PHI ->
                flow.loopHeadedBy(value.block())
                        .map(loop -> new Induction(this, loop).valueOf(value))
                        .orElseGet(() -> merged(value));
            case CALL, INVOKE -> returned(value);
            default -> UNKNOWN;
        };
    }

    private Optional<Polynomial> storedInLocal(Value load) {
        assume(load, UNKNOWN); // the store may depend on it
        return LocalRecord.at(this, load.operand(0)).flatMap(LocalRecord::value);
    }

    private Polynomial arithmetic(Value value) {
        return switch (value.opcode()) {
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND, POINTER_TO_INTEGER, INTEGER_TO_POINTER, FREEZE ->
                operand(value, 0);
            case ADD -> operand(value, 0).plus(operand(value, 1));
            case SUBTRACT -> operand(value, 0).minus(operand(value, 1));
            case MULTIPLY -> operand(value, 0).times(operand(value, 1));
            case DIVIDE, DIVIDE_UNSIGNED -> operation(Operator.DIVIDE, value);
            case REMAINDER, REMAINDER_UNSIGNED -> operation(Operator.REMAINDER, value);
            case SHIFT_LEFT -> operation(Operator.SHIFT_LEFT, value);
            case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> operation(Operator.SHIFT_RIGHT, value);
            case AND -> operation(Operator.AND, value);
            case OR -> operation(Operator.OR, value);
            case XOR -> operation(Operator.XOR, value);
            case COMPARE -> compared(value.comparison(), operand(value, 0), operand(value, 1));
            case SELECT -> chosen(operand(value, 0), operand(value, 1), operand(value, 2));
            case ELEMENT_POINTER -> elementAddress(operand(value, 0), value);
            default -> UNKNOWN;
        };
    }

    private Polynomial operation(Operator operator, Value value) {
        return operand(value, 0).apply(operator, operand(value, 1));
    }

    private static Polynomial compared(Comparison comparison, Polynomial left, Polynomial right) {
        return switch (comparison) {
            case EQUAL -> left.apply(Operator.EQUAL, right);
            case LESS -> left.apply(Operator.LESS, right);
            case GREATER -> right.apply(Operator.LESS, left);
            case UNEQUAL, AT_LEAST, AT_MOST -> ONE.minus(compared(comparison.negated(), left, right));
        };
    }

    private static Polynomial chosen(Polynomial condition, Polynomial ifTrue, Polynomial ifFalse) {
        return ifTrue.equals(ifFalse) ? ifTrue : ifFalse.plus(condition.times(ifTrue.minus(ifFalse)));
    }

    Polynomial offsetOf(Value elementPointer) {
        return elementAddress(Polynomial.ZERO, elementPointer);
    }

    private Polynomial elementAddress(Polynomial base, Value pointer) {
        Polynomial address = base;
        Type type = pointer.indexedType();
        for (int i = 1; i < pointer.operandCount(); i++) {
            if (i > 1 && type.isStruct()) {
                int field = (int) pointer.operand(i).asNumber().orElseThrow();
                address = address.plus(program.module().offsetOf(type, field));
                type = type.fields().get(field);
            } else {
                type = i > 1 ? type.element() : type;
                address =
                        address.plus(operand(pointer, i).times(program.module().sizeOf(type)));
            }
        }
        return address;
    }

    /** A phi that heads no loop: the end of an {@code if} or of {@code ?:}. */
    private Polynomial merged(Value phi) {
        assume(phi, UNKNOWN); // a jump into a loop can make a cycle with no header
        List<Value.Incoming> ways = phi.incoming().stream()
                .filter(way -> flow.isReachable(way.from()))
                .toList();
        List<Polynomial> values =
                ways.stream().map(way -> seenFrom(phi.block(), way.value())).toList();
        if (values.stream().distinct().count() == 1) {
            return values.getFirst();
        }
        Block fork = flow.immediateDominatorOf(phi.block());
        Optional<Value> condition = fork.terminator().condition();
        if (ways.size() != 2 || condition.isEmpty()) {
            return UNKNOWN;
        }
        for (int onTrue = 0; onTrue < 2; onTrue++) {
            if (comesBy(fork, 0, ways.get(onTrue), phi) && comesBy(fork, 1, ways.get(1 - onTrue), phi)) {
                return chosen(seenFrom(phi.block(), condition.get()), values.get(onTrue), values.get(1 - onTrue));
            }
        }
        return UNKNOWN;
    }

    private boolean comesBy(Block fork, int successor, Value.Incoming way, Value phi) {
        Block arm = fork.successors().get(successor);
        return arm.equals(phi.block())
                ? way.from().equals(fork)
                : flow.predecessorsOf(arm).size() == 1 && flow.dominates(arm, way.from());
    }

    private Polynomial returned(Value call) {
        if (call.calls("llvm.smin")) {
            return operation(Operator.MINIMUM, call);
        }
        if (call.calls("llvm.smax")) {
            return operation(Operator.MAXIMUM, call);
        }
        return enter(call).map(Evolution::result).orElse(UNKNOWN);
    }

    private Polynomial result() {
        return onlyReturn().map(exit -> operand(exit, 0)).orElse(UNKNOWN);
    }

    private Optional<Value> onlyReturn() {
        List<Value> returns = flow.blocks().stream()
                .map(Block::terminator)
                .filter(last ->
                        last.opcode() == Opcode.RETURN && !last.operands().isEmpty())
                .toList();
        return returns.size() == 1 ? Optional.of(returns.getFirst()) : Optional.empty();
    }
}
