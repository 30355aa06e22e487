package outgrow.distribute;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import outgrow.analysis.Footprint;
import outgrow.analysis.Polynomial;
import outgrow.analysis.Region;
import outgrow.analysis.Span;
import outgrow.analysis.Symbol;
import outgrow.llvm.Attribute;
import outgrow.llvm.Block;
import outgrow.llvm.Builder;
import outgrow.llvm.Comparison;
import outgrow.llvm.Function;
import outgrow.llvm.IrModule;
import outgrow.llvm.Opcode;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * Writes a footprint as a function of the captured values and the first and last iteration. The only way in which that
 * code can trap is by a load, and the runtime catches those.
 */
final class FootprintEmitter {
    // As in runtime/memory/footprint.h.
    private static final int TOUCH_WRITES = 1;
    private static final int TOUCH_VARIES = 2;

    private final IrModule module;
    private final Function function;
    private final Value dimensions;
    private Builder builder;

    /** What has been computed on the way to the builder's place. */
    private Map<Symbol, Value> computed = new HashMap<>();

    private FootprintEmitter(IrModule module, Footprint footprint) {
        this.module = module;
        Type signature = module.nothing().functionOf(List.of(module.pointer(), module.word(), module.word()));
        function = module.define("outgrow.footprint", signature).with(Attribute.OPTIMISE_FOR_SIZE);
        builder = Builder.atEnd(module, function.entry());
        int rank = footprint.regions().stream()
                .mapToInt(region -> region.dimensions().size())
                .max()
                .orElse(0);
        dimensions = builder.local(module.word().arrayOf(2L * rank));

        List<Value> parameters = function.parameters();
        List<Value> captures = footprint.captures();
        for (int i = 0; i < captures.size(); i++) {
            computed.put(
                    new Symbol.Given(captures.get(i)),
                    builder.load(module.word(), builder.wordAt(parameters.get(0), i)));
        }
        computed.put(Symbol.Bound.FIRST, parameters.get(1));
        computed.put(Symbol.Bound.LAST, parameters.get(2));
    }

    static Function emit(IrModule module, Footprint footprint) {
        FootprintEmitter emitter = new FootprintEmitter(module, footprint);
        footprint.regions().forEach(region -> emitter.enumerate(region, 0));
        emitter.builder.returnNothing();
        return emitter.function;
    }

    private void enumerate(Region region, int level) {
        if (level == region.enumerated().size()) {
            touch(region);
            return;
        }
        Span span = region.enumerated().get(level);
        Value counter = builder.local(module.word());
        builder.store(valueOf(span.start()), counter);
        Value end = valueOf(span.start().plus(span.count()));
        Block test = function.addBlock();
        Block body = function.addBlock();
        Block after = function.addBlock();
        builder.jump(test);

        builder = Builder.atEnd(module, test);
        Value current = builder.load(module.word(), counter);
        builder.branch(builder.compare(Comparison.LESS, current, end), body, after);

        builder = Builder.atEnd(module, body);
        Map<Symbol, Value> outside = computed;
        computed = new HashMap<>(outside);
        computed.put(span.counter(), current);
        enumerate(region, level + 1);
        builder.store(builder.binary(Opcode.ADD, current, builder.word(1)), counter);
        builder.jump(test);

        computed = outside;
        builder = Builder.atEnd(module, after);
    }

    private void touch(Region region) {
        List<Polynomial> words = new ArrayList<>();
        region.dimensions().forEach(dimension -> words.addAll(List.of(dimension.stride(), dimension.count())));
        for (int i = 0; i < words.size(); i++) {
            builder.store(valueOf(words.get(i)), builder.wordAt(dimensions, i));
        }
        builder.call(
                "outgrow_touch",
                module.nothing(),
                builder.word((region.writes() ? TOUCH_WRITES : 0) | (region.varies() ? TOUCH_VARIES : 0)),
                valueOf(region.base()),
                valueOf(region.size()),
                builder.word(region.dimensions().size()),
                dimensions);
    }

    private Value valueOf(Polynomial polynomial) {
        Value sum = builder.word(0);
        for (Map.Entry<Polynomial.Product, Long> term : polynomial.terms().entrySet()) {
            Value product = builder.word(term.getValue());
            for (Map.Entry<Symbol, Integer> factor : term.getKey().factors().entrySet()) {
                for (int i = 0; i < factor.getValue(); i++) {
                    product = builder.binary(Opcode.MULTIPLY, product, valueOf(factor.getKey()));
                }
            }
            sum = builder.binary(Opcode.ADD, sum, product);
        }
        return sum;
    }

    private Value valueOf(Symbol symbol) {
        Value value = computed.get(symbol);
        if (value == null) {
            value = switch (symbol) {
                case Symbol.Given(Value global) -> builder.toWord(global);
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
            case DIVIDE -> builder.binary(Opcode.DIVIDE, left, harmlessDivisor(right));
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
