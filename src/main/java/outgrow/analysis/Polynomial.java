package outgrow.analysis;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import outgrow.analysis.Symbol.Loaded;
import outgrow.analysis.Symbol.Operation;
import outgrow.analysis.Symbol.Operator;
import outgrow.llvm.Type;
import outgrow.llvm.Value;

/**
 * A sum of products of symbols, in a normal form: two ways of computing an address come out equal, and subtracting
 * them leaves their distance. Immutable.
 */
public final class Polynomial {
    /** Symbols with their powers. */
    public static final class Product {
        private final Map<Symbol, Integer> factors;
        private final int hash;
        private final int weight;
        private final boolean known;

        Product(Map<Symbol, Integer> factors) {
            this.factors = factors;
            this.hash = factors.hashCode();
            int total = 0;
            boolean allKnown = true;
            for (Map.Entry<Symbol, Integer> factor : factors.entrySet()) {
                total++;
                allKnown &= factor.getKey() != Symbol.Unknown.VALUE && factor.getValue() <= MAX_POWER;
                for (Polynomial nested : inside(factor.getKey())) {
                    total += nested.weight;
                    allKnown &= nested.known;
                }
            }
            this.weight = total;
            this.known = allKnown;
        }

        public Map<Symbol, Integer> factors() {
            return factors;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Product that && hash == that.hash && factors.equals(that.factors);
        }

        @Override
        public int hashCode() {
            return hash;
        }

        @Override
        public String toString() {
            return factors.toString();
        }

        boolean mentions(Symbol symbol) {
            if (weight > factors.size()) {
                for (Symbol factor : factors.keySet()) {
                    if (inside(factor).stream().anyMatch(nested -> nested.mentions(symbol))) {
                        return true;
                    }
                }
            }
            return factors.containsKey(symbol);
        }

        Product times(Product other) {
            Map<Symbol, Integer> all = new LinkedHashMap<>(factors);
            other.factors.forEach((symbol, power) -> all.merge(symbol, power, Integer::sum));
            return new Product(all);
        }
    }

    private static final Product NO_FACTORS = new Product(Map.of());

    /** Counts nested symbols too, so that a long computation cannot blow up the analysis. */
    private static final int MAX_WEIGHT = 2000;

    private static final int MAX_POWER = 8;

    public static final Polynomial ZERO = new Polynomial(Map.of());
    public static final Polynomial ONE = of(1);
    public static final Polynomial UNKNOWN = of(Symbol.Unknown.VALUE);

    private final Map<Product, Long> terms;
    private @Nullable Set<Symbol> symbols; // most polynomials are steps on the way, and never asked
    private final boolean known;
    private final int weight;
    private final int hash;

    private Polynomial(Map<Product, Long> terms) {
        this.terms = Collections.unmodifiableMap(terms);
        this.hash = terms.hashCode();
        int total = 1;
        boolean allKnown = true;
        for (Product product : terms.keySet()) {
            total += product.weight;
            allKnown &= product.known;
        }
        this.weight = total;
        this.known = allKnown;
    }

    public static Polynomial of(long number) {
        return number == 0 ? ZERO : new Polynomial(Map.of(NO_FACTORS, number));
    }

    public static Polynomial of(Symbol symbol) {
        return new Polynomial(Map.of(new Product(Map.of(symbol, 1)), 1L));
    }

    public Map<Product, Long> terms() {
        return terms;
    }

    /** Nested ones too, each after those inside it. */
    public Set<Symbol> symbols() {
        if (symbols == null) {
            Set<Symbol> all = new LinkedHashSet<>();
            for (Product product : terms.keySet()) {
                for (Symbol symbol : product.factors().keySet()) {
                    inside(symbol).forEach(nested -> all.addAll(nested.symbols()));
                    all.add(symbol);
                }
            }
            symbols = Collections.unmodifiableSet(all);
        }
        return symbols;
    }

    /** The values that it needs from the function around the loop. */
    public Stream<Value> captures() {
        return symbols().stream()
                .flatMap(symbol -> symbol instanceof Symbol.Given(Value value) && !value.isConstant()
                        ? Stream.of(value)
                        : Stream.empty());
    }

    public boolean mentions(Symbol symbol) {
        return symbols().contains(symbol);
    }

    public boolean mentionsAny(Predicate<Symbol> test) {
        return symbols().stream().anyMatch(test);
    }

    public boolean isKnown() {
        return known;
    }

    public long constantTerm() {
        return terms.getOrDefault(NO_FACTORS, 0L);
    }

    public OptionalLong asNumber() {
        return isNumber() ? OptionalLong.of(constantTerm()) : OptionalLong.empty();
    }

    public Polynomial plus(Polynomial other) {
        if (terms.isEmpty() || other.terms.isEmpty()) {
            return terms.isEmpty() ? other : this;
        }
        Map<Product, Long> sum = new LinkedHashMap<>(terms);
        other.terms.forEach((product, coefficient) -> sum.merge(product, coefficient, Long::sum));
        return isKnown() && other.isKnown() ? normalised(sum) : UNKNOWN;
    }

    public Polynomial plus(long number) {
        return number == 0 ? this : plus(of(number));
    }

    public Polynomial minus(Polynomial other) {
        return plus(other.times(-1));
    }

    public Polynomial times(long number) {
        if (number == 1 || !isKnown()) {
            return this;
        }
        Map<Product, Long> scaled = new LinkedHashMap<>(terms);
        scaled.replaceAll((_, coefficient) -> coefficient * number);
        return normalised(scaled);
    }

    public Polynomial times(Polynomial other) {
        if (!isKnown() || !other.isKnown() || terms.size() * other.terms.size() > MAX_WEIGHT) {
            return UNKNOWN;
        }
        if (isNumber() || other.isNumber()) {
            return isNumber() ? other.times(constantTerm()) : times(other.constantTerm());
        }
        Map<Product, Long> result = new LinkedHashMap<>();
        terms.forEach(
                (left, a) -> other.terms.forEach((right, b) -> result.merge(left.times(right), a * b, Long::sum)));
        return normalised(result);
    }

    public Polynomial apply(Operator operator, Polynomial right) {
        if (operator == Operator.DIVIDE && (right.equals(ONE) || right.equals(of(-1)))) {
            return times(right);
        }
        if (operator == Operator.MAXIMUM
                && asNumber().isPresent()
                && right.asNumber().isPresent()) {
            return of(Math.max(constantTerm(), right.constantTerm()));
        }
        if (operator == Operator.SHIFT_LEFT && right.asNumber().isPresent()) {
            return times(1L << right.constantTerm());
        }
        return checked(of(new Operation(operator, this, right)));
    }

    /** The value that lies at this address. */
    public Polynomial load(Type type) {
        return type.isWord() ? checked(of(new Loaded(this, type))) : UNKNOWN;
    }

    public Polynomial substitute(Symbol symbol, Polynomial replacement) {
        if (!mentions(symbol)) {
            return this;
        }
        return part(product -> !product.mentions(symbol))
                .plus(part(product -> product.mentions(symbol))
                        .map(each -> each.equals(symbol) ? replacement : substituteInside(each, symbol, replacement)));
    }

    /** What it grows by when the symbol grows by one, or unknown if that depends on the symbol. */
    public Polynomial slopeIn(Symbol symbol) {
        Polynomial varying = isKnown() ? part(product -> product.mentions(symbol)) : this;
        Polynomial slope = varying.substitute(symbol, of(symbol).plus(1)).minus(varying);
        return slope.mentions(symbol) ? UNKNOWN : slope;
    }

    /** The terms that mention no such symbol. */
    Polynomial without(Predicate<Symbol> test) {
        return part(product -> product.factors().keySet().stream()
                .noneMatch(factor -> of(factor).mentionsAny(test)));
    }

    private static Polynomial substituteInside(Symbol outer, Symbol symbol, Polynomial replacement) {
        return switch (outer) {
            case Loaded(Polynomial address, Type type) ->
                address.substitute(symbol, replacement).load(type);
            case Operation(Operator operator, Polynomial left, Polynomial right) ->
                left.substitute(symbol, replacement).apply(operator, right.substitute(symbol, replacement));
            default -> of(outer);
        };
    }

    private Polynomial part(Predicate<Product> kept) {
        Map<Product, Long> some = new LinkedHashMap<>(terms);
        some.keySet().removeIf(kept.negate());
        return some.size() == terms.size() ? this : new Polynomial(some);
    }

    private Polynomial map(Function<Symbol, Polynomial> replacement) {
        Polynomial sum = ZERO;
        for (Map.Entry<Product, Long> term : terms.entrySet()) {
            Polynomial product = of(term.getValue());
            for (Map.Entry<Symbol, Integer> factor : term.getKey().factors().entrySet()) {
                Polynomial replaced = replacement.apply(factor.getKey());
                for (int i = 0; i < factor.getValue(); i++) {
                    product = product.times(replaced);
                }
            }
            sum = sum.plus(product);
        }
        return sum;
    }

    private static List<Polynomial> inside(Symbol symbol) {
        return switch (symbol) {
            case Loaded loaded -> List.of(loaded.address());
            case Operation operation -> List.of(operation.left(), operation.right());
            default -> List.of();
        };
    }

    private boolean isNumber() {
        return weight == 1;
    }

    private static Polynomial normalised(Map<Product, Long> terms) {
        terms.values().removeIf(coefficient -> coefficient == 0);
        return checked(new Polynomial(terms));
    }

    private static Polynomial checked(Polynomial polynomial) {
        return polynomial.isKnown() && polynomial.weight <= MAX_WEIGHT ? polynomial : UNKNOWN;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Polynomial that && hash == that.hash && terms.equals(that.terms);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return terms.toString();
    }
}
