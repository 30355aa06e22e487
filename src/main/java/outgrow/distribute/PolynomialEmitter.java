package outgrow.distribute;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import outgrow.analysis.Polynomial;
import outgrow.analysis.Symbol;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * Computes polynomials at one place, with code that can trap only by a load. {@code computed} has the symbols whose
 * values are at hand there.
 */
record PolynomialEmitter(IrModule module, Builder builder, Map<Symbol, Value> computed, Map<Polynomial, Value> sums) {
    PolynomialEmitter(IrModule module, Builder builder) {
        this(module, builder, new HashMap<>(), new HashMap<>());
    }
    /** For a place that this one dominates. */
    PolynomialEmitter at(Builder later) {
        return new PolynomialEmitter(module, later, new HashMap<>(computed), new HashMap<>(sums));
    }

    /** A loop's addresses often differ by a constant only, so the rest is computed once. */
    Value valueOf(Polynomial polynomial) {
        long constant = polynomial.constantTerm();
        Polynomial rest = polynomial.plus(-constant);
        Value sum = sums.get(rest);
        if (sum == null) {
            sum = sumOf(rest);
            sums.put(rest, sum);
        }
        return constant == 0 ? sum : builder.binary(Opcode.ADD, sum, builder.word(constant));
    }

    private Value sumOf(Polynomial polynomial) {
        return polynomial.terms().entrySet().stream()
                .map(term -> valueOf(term.getKey(), term.getValue()))
                .reduce((sum, term) -> builder.binary(Opcode.ADD, sum, term))
                .orElseGet(() -> builder.word(0));
    }

    private Value valueOf(Polynomial.Product product, long coefficient) {
        List<Value> factors = new ArrayList<>();
        product.factors().forEach((symbol, power) -> factors.addAll(Collections.nCopies(power, valueOf(symbol))));
        if (coefficient != 1 || factors.isEmpty()) {
            factors.add(builder.word(coefficient));
        }
        return factors.stream()
                .reduce((left, right) -> builder.binary(Opcode.MULTIPLY, left, right))
                .orElseThrow();
    }

    private Value valueOf(Symbol symbol) {
        Value value = computed.get(symbol);
        if (value == null) {
            value = switch (symbol) {
                case Symbol.Given(Value given) -> builder.toWord(given);
                case Symbol.Loaded(Polynomial address, Type type) ->
                    builder.toWord(builder.freeze(builder.load(type, pointerTo(address))));
                case Symbol.Operation(Symbol.Operator operator, Polynomial left, Polynomial right) ->
                    apply(operator, valueOf(left), valueOf(right));
                default -> throw new IllegalStateException("unbound " + symbol);
            };
            computed.put(symbol, value);
        }
        return value;
    }

    /** A global stays a pointer, since the optimiser assumes the worst of one that becomes an integer. */
    private Value pointerTo(Polynomial address) {
        for (Symbol symbol : address.symbols()) {
            Polynomial offset = address.minus(Polynomial.of(symbol));
            if (symbol instanceof Symbol.Given(Value base)
                    && base.isConstant()
                    && offset.asNumber().isPresent()) {
                return builder.element(module.integer(8), base, List.of(valueOf(offset)));
            }
        }
        return builder.cast(Opcode.INTEGER_TO_POINTER, valueOf(address), module.pointer());
    }

    private Value apply(Symbol.Operator operator, Value left, Value right) {
        return switch (operator) {
            case DIVIDE ->
                builder.select(
                        builder.compare(Comparison.EQUAL, right, builder.word(-1)),
                        builder.binary(Opcode.SUBTRACT, builder.word(0), left),
                        builder.binary(Opcode.DIVIDE, left, harmlessDivisor(right)));
            case REMAINDER -> builder.binary(Opcode.REMAINDER, left, harmlessDivisor(right));
            case SHIFT_LEFT -> builder.binary(Opcode.SHIFT_LEFT, left, harmlessShift(right));
            case SHIFT_RIGHT -> builder.binary(Opcode.SHIFT_RIGHT, left, harmlessShift(right));
            case AND -> builder.binary(Opcode.AND, left, right);
            case OR -> builder.binary(Opcode.OR, left, right);
            case XOR -> builder.binary(Opcode.XOR, left, right);
            case MINIMUM -> builder.select(builder.compare(Comparison.LESS, left, right), left, right);
            case MAXIMUM -> builder.select(builder.compare(Comparison.LESS, left, right), right, left);
            case LESS -> builder.toWord(builder.compare(Comparison.LESS, left, right));
            case EQUAL -> builder.toWord(builder.compare(Comparison.EQUAL, left, right));
        };
    }

    /** Dividing by zero traps, and so can dividing by minus one. */
    private Value harmlessDivisor(Value divisor) {
        Value lowBitSet =
                builder.binary(Opcode.OR, builder.binary(Opcode.ADD, divisor, builder.word(1)), builder.word(1));
        return builder.select(builder.compare(Comparison.EQUAL, lowBitSet, builder.word(1)), builder.word(1), divisor);
    }

    private Value harmlessShift(Value distance) {
        return builder.binary(Opcode.AND, distance, builder.word(Long.SIZE - 1));
    }
}
