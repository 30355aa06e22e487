package outgrow.analysis;

import static outgrow.analysis.Polynomial.ONE;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import outgrow.analysis.Symbol.Bound;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Loaded;
import outgrow.analysis.Symbol.Operation;
import outgrow.analysis.Symbol.Operator;
import outgrow.llvm.Value;

/**
 * The bytes that an access covers: for each value of the {@code enumerated} counters, {@code size} bytes at
 * {@code base} plus every sum of multiples of the strides. A flat array needs no enumeration; a table of row pointers
 * needs its rows enumerated, but not its columns.
 */
public record Region(List<Span> enumerated, Polynomial base, Polynomial size, List<Dimension> dimensions, Use use) {
    public record Dimension(Polynomial stride, Polynomial count) {}

    /** Empty if the address is unknown, or if listing it would cost as much as the loop, as for {@code x[column[k]]}. */
    static Optional<Region> of(Access access, Rigour rigour) {
        Region region = new Region(List.of(), access.address(), access.size(), List.of(), access.use());
        for (Span span : access.spans().reversed()) {
            region = region.over(span, rigour);
        }
        boolean elementwise = !region.enumerated.isEmpty()
                && region.dimensions.isEmpty()
                && region.size.asNumber().isPresent();
        return !elementwise && region.polynomials().allMatch(Polynomial::isKnown)
                ? Optional.of(region)
                : Optional.empty();
    }

    /** Whether other iterations of the worksharing loop touch other bytes. */
    public boolean varies() {
        return polynomials().anyMatch(polynomial -> polynomial.mentionsAny(Bound.class::isInstance));
    }

    /** Whether it is one run of bytes at a fixed place in a global variable. */
    public boolean isPartOfVariable() {
        return dimensions.isEmpty()
                && size.asNumber().isPresent()
                && base.symbols().stream()
                        .allMatch(symbol -> symbol instanceof Symbol.Given(Value value) && value.isConstant());
    }

    public Stream<Polynomial> polynomials() {
        return Stream.concat(Stream.of(base), shape());
    }

    private Stream<Polynomial> shape() {
        return Stream.of(
                        Stream.of(size),
                        enumerated.stream().flatMap(span -> Stream.of(span.start(), span.count())),
                        dimensions.stream().flatMap(dimension -> Stream.of(dimension.stride(), dimension.count())))
                .flatMap(polynomials -> polynomials);
    }

    /** The union over one more loop, which lies around those taken so far. */
    private Region over(Span span, Rigour rigour) {
        Counter counter = span.counter();
        if (shape().noneMatch(polynomial -> polynomial.mentions(counter))) {
            if (!base.mentions(counter)) {
                return this;
            }
            Polynomial slope = base.slopeIn(counter);
            if (slope.isKnown()) {
                return withDimension(base.substitute(counter, span.start()), slope, span);
            }
            if (rigour instanceof Rigour.Hint
                    && dimensions.isEmpty()
                    && !base.mentionsAny(symbol -> loadsBy(symbol, counter))) {
                return sampled(span);
            }
        }
        if (rigour instanceof Rigour.Hint && adjoinsNext(counter)) {
            return joined(span);
        }
        Optional<Region> untiled = rigour instanceof Rigour.Hint ? untiled(span) : Optional.empty();
        if (untiled.isPresent()) {
            return untiled.get();
        }
        List<Span> nest = new ArrayList<>(enumerated);
        nest.addFirst(span);
        return new Region(List.copyOf(nest), base, size, dimensions, use);
    }

    /** Whether each iteration ends where the next begins, as the rows of a compressed sparse matrix do. */
    private boolean adjoinsNext(Counter counter) {
        if (!enumerated.isEmpty() || dimensions.size() != 1 || size.mentions(counter)) {
            return false;
        }
        Dimension row = dimensions.getFirst();
        Polynomial next = base.substitute(counter, Polynomial.of(counter).plus(1));
        return row.stride().asNumber().isPresent()
                && next.isKnown()
                && next.equals(base.plus(row.stride().times(row.count())));
    }

    private Region joined(Span span) {
        Polynomial stride = dimensions.getFirst().stride();
        Polynomial first = base.substitute(span.counter(), span.start());
        Polynomial end = base.substitute(span.counter(), span.last().plus(1));
        return new Region(
                enumerated,
                first,
                size,
                List.of(new Dimension(stride, end.minus(first).apply(Operator.DIVIDE, stride))),
                use);
    }

    /** Joins a loop over tiles with the one inside a tile, whose count is the tile's size except in the last. */
    private Optional<Region> untiled(Span span) {
        Counter counter = span.counter();
        List<Dimension> uneven = dimensions.stream()
                .filter(each -> each.count().mentions(counter))
                .toList();
        if (uneven.size() != 1 || shape().filter(each -> each.mentions(counter)).count() != 1) {
            return Optional.empty();
        }
        Dimension inTile = uneven.getFirst();
        Polynomial slope = base.slopeIn(counter);
        return alternativesOf(inTile.count(), counter)
                .filter(tile -> slope.isKnown() && slope.equals(tile.times(inTile.stride())))
                .findFirst()
                .map(tile ->
                        tile.times(span.count().plus(-1)).plus(inTile.count().substitute(counter, span.last())))
                .map(count -> dimensions.stream()
                        .map(each -> each.equals(inTile) ? new Dimension(each.stride(), count) : each)
                        .toList())
                .map(whole -> new Region(enumerated, base.substitute(counter, span.start()), size, whole, use));
    }

    /** What a polynomial comes to if one choice that depends on the counter goes either way. */
    private static Stream<Polynomial> alternativesOf(Polynomial polynomial, Counter counter) {
        return polynomial.symbols().stream()
                .filter(symbol -> Polynomial.of(symbol).mentions(counter))
                .flatMap(symbol -> (switch (symbol) {
                            case Operation choice
                            when choice.operator() == Operator.LESS -> Stream.of(Polynomial.ZERO, ONE);
                            case Operation choice
                            when choice.operator() == Operator.MINIMUM -> Stream.of(choice.left(), choice.right());
                            default -> Stream.<Polynomial>empty();
                        })
                        .map(outcome -> polynomial.substitute(symbol, outcome)));
    }

    private static boolean loadsBy(Symbol symbol, Counter counter) {
        return symbol instanceof Loaded loaded && loaded.address().mentions(counter);
    }

    /** An index such as {@code (j + 1) % n} is linear except at its ends, so two points inside give its line. */
    private Region sampled(Span span) {
        Polynomial lead = span.count().apply(Operator.DIVIDE, Polynomial.of(4));
        Polynomial distance = lead.times(2).apply(Operator.MAXIMUM, ONE);
        Polynomial early = base.substitute(span.counter(), span.start().plus(lead));
        Polynomial late =
                base.substitute(span.counter(), span.start().plus(lead).plus(distance));
        Polynomial stride = late.minus(early).apply(Operator.DIVIDE, distance);
        return withDimension(early.minus(stride.times(lead)), stride, span);
    }

    private Region withDimension(Polynomial newBase, Polynomial stride, Span span) {
        List<Dimension> more = new ArrayList<>(dimensions);
        more.add(new Dimension(stride, span.count()));
        return new Region(enumerated, newBase, size, List.copyOf(more), use);
    }
}
