package outgrow.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.analysis.Polynomial.Product;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Loaded;
import outgrow.analysis.Symbol.Operation;

/** Approximations that make the strides of an address comparable. They serve to describe a loop, never to prove. */
final class Strides {
    /** An unknown extent is taken to be about a thousand. */
    static final double EXTENT_DIGITS = 3;

    private static final long ROW_PER_TABLE_BYTE = 1 << 16;
    private static final long FEWEST_IN_RING = 16;

    // flang's descriptor.
    private static final long FIRST_STRIDE = 40;
    private static final long DIMENSION_BYTES = 24;
    private static final long DESCRIPTOR_BYTES = 400;

    private Strides() {}

    static boolean varies(Polynomial polynomial) {
        return polynomial.mentionsAny(Counter.class::isInstance);
    }

    /** As if the rows of a table of pointers lay one after another. */
    static Polynomial flattened(Polynomial address, Predicate<Polynomial> varies) {
        Optional<Loaded> row = loadsIn(address).stream()
                .filter(loaded -> loaded.type().isPointer() && varies.test(loaded.address()))
                .reduce((_, outer) -> outer);
        if (row.isEmpty()) {
            return address;
        }
        Polynomial entry = row.get().address();
        Polynomial flat = address.substitute(row.get(), entry.times(ROW_PER_TABLE_BYTE));
        // The bounds that lie beside a row's address are as good as fixed.
        for (Symbol symbol : address.symbols()) {
            if (symbol instanceof Loaded bound
                    && bound.address().minus(entry).asNumber().stream()
                            .anyMatch(at -> at > 0 && at < DESCRIPTOR_BYTES)) {
                flat = flat.substitute(
                        bound,
                        bound.address().without(Counter.class::isInstance).load(bound.type()));
            }
        }
        return flattened(flat, varies);
    }

    /** What an index such as {@code (i + 1) % n} or {@code max(i - 1, 0)} is away from the ends of the array. */
    static Polynomial interior(Polynomial address) {
        for (Symbol symbol : address.symbols()) {
            Optional<Polynomial> inside = symbol instanceof Operation operation && varies(Polynomial.of(symbol))
                    ? interiorOf(operation, address)
                    : Optional.empty();
            if (inside.isPresent()) {
                return interior(address.substitute(symbol, inside.get()));
            }
        }
        return address;
    }

    /** The logarithm of a stride's likely size in bytes. One from a Fortran descriptor is judged by its dimension. */
    static double digitsOf(Polynomial stride, Polynomial address) {
        for (Loaded field : loadsIn(stride)) {
            for (Loaded data : loadsIn(address)) {
                long place = field.address().minus(data.address()).asNumber().orElse(0) - FIRST_STRIDE;
                if (data.type().isPointer()
                        && place >= 0
                        && place < DESCRIPTOR_BYTES
                        && place % DIMENSION_BYTES == 0
                        && (stride.equals(Polynomial.of(field))
                                || stride.equals(Polynomial.of(field).times(-1)))) {
                    return Math.log10(Double.BYTES) + EXTENT_DIGITS * (double) place / DIMENSION_BYTES;
                }
            }
        }
        return digitsOf(stride);
    }

    static List<Loaded> loadsIn(Polynomial polynomial) {
        return polynomial.symbols().stream()
                .flatMap(symbol -> symbol instanceof Loaded loaded ? Stream.of(loaded) : Stream.empty())
                .toList();
    }

    /** The term that is likely to be the largest. */
    static Optional<Map.Entry<Product, Long>> leadingTermOf(Polynomial polynomial) {
        return polynomial.terms().entrySet().stream()
                .max(Comparator.comparingDouble((Map.Entry<Product, Long> term) -> digitsOf(term.getKey()))
                        .thenComparingLong(term -> Math.abs(term.getValue())));
    }

    static double digitsOf(Polynomial polynomial) {
        return polynomial.terms().entrySet().stream()
                .mapToDouble(term -> Math.log10(Math.abs((double) term.getValue())) + digitsOf(term.getKey()))
                .max()
                .orElse(0);
    }

    static double digitsOf(Product product) {
        return product.factors().entrySet().stream()
                .mapToDouble(factor -> factor.getValue() * digitsOf(factor.getKey()))
                .sum();
    }

    private static double digitsOf(Symbol symbol) {
        if (!(symbol instanceof Operation operation)) {
            return EXTENT_DIGITS;
        }
        return switch (operation.operator()) {
            case LESS, EQUAL -> 0;
            case DIVIDE -> Math.max(0, digitsOf(operation.left()) - digitsOf(operation.right()));
            default -> Math.max(digitsOf(operation.left()), digitsOf(operation.right()));
        };
    }

    private static Optional<Polynomial> interiorOf(Operation operation, Polynomial whole) {
        Polynomial left = operation.left();
        Polynomial right = operation.right();
        if (varies(left) == varies(right)) {
            return Optional.empty();
        }
        return switch (operation.operator()) {
            case MINIMUM, MAXIMUM -> Optional.of(varies(left) ? left : right);
            case EQUAL -> Optional.of(Polynomial.ZERO);
            case LESS ->
                // The outcome that keeps more of the counters.
                Stream.of(Polynomial.ZERO, Polynomial.ONE)
                        .filter(outcome -> varyingTerms(whole.substitute(operation, outcome))
                                > varyingTerms(whole.substitute(operation, Polynomial.ONE.minus(outcome))))
                        .findFirst();
            case REMAINDER ->
                Optional.of(left)
                        .filter(_ -> varies(left) && right.asNumber().orElse(FEWEST_IN_RING) >= FEWEST_IN_RING)
                        .filter(Strides::takesUnitSteps)
                        .map(index -> isLarger(index, index.minus(right)) ? index.minus(right) : index);
            default -> Optional.empty();
        };
    }

    private static boolean takesUnitSteps(Polynomial index) {
        return index.symbols().stream()
                .filter(Counter.class::isInstance)
                .allMatch(counter -> Math.abs(index.slopeIn(counter).asNumber().orElse(0)) == 1);
    }

    private static boolean isLarger(Polynomial one, Polynomial other) {
        return digitsOf(one.without(Counter.class::isInstance)) > digitsOf(other.without(Counter.class::isInstance));
    }

    private static int varyingTerms(Polynomial polynomial) {
        return polynomial.terms().size()
                - polynomial.without(Counter.class::isInstance).terms().size();
    }
}
