package outgrow.analysis;

import static outgrow.analysis.Polynomial.ZERO;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.analysis.Symbol.Counter;
import outgrow.analysis.Symbol.Operation;
import outgrow.analysis.Symbol.Operator;
import outgrow.llvm.Value;

/** One load, store or block copy, with the loops around it from the outermost inwards. */
record Access(Polynomial address, Polynomial size, Use use, List<Span> spans) {
    /**
     * Undoes {@code collapse}. Where the counter k is divided by m, it becomes two counters, q for k / m and r for the
     * rest, in which the address is linear again.
     */
    Access uncollapsed(Consumer<Polynomial> mustBePositive) {
        Access result = this;
        for (int level = 0; level < result.spans.size(); level++) {
            Optional<Operation> division =
                    result.divisionOf(result.spans.get(level).counter());
            if (division.isEmpty()) {
                break;
            }
            mustBePositive.accept(division.get().right());
            result = result.split(level, division.get());
        }
        return result;
    }

    boolean isKnown() {
        return address.isKnown() && size.isKnown();
    }

    Access as(Use other) {
        return new Access(address, size, other, spans);
    }

    /**
     * Whether all the pointers that the address may be an offset from are given, and pass the test. It has several after
     * a choice such as {@code first ? zeros : row}.
     */
    boolean liesOnlyIn(Predicate<Value> test) {
        List<Symbol> pointers = address.terms().keySet().stream()
                .flatMap(product -> product.factors().keySet().stream())
                .filter(Access::isPointer)
                .toList();
        return !pointers.isEmpty()
                && pointers.stream().allMatch(symbol -> symbol instanceof Symbol.Given(Value base) && test.test(base));
    }

    private static boolean isPointer(Symbol symbol) {
        return switch (symbol) {
            case Symbol.Given given -> given.value().type().isPointer();
            case Symbol.Loaded loaded -> loaded.type().isPointer();
            default -> false;
        };
    }

    private Optional<Operation> divisionOf(Counter counter) {
        return Stream.concat(Stream.of(address), spans.stream().map(Span::count))
                .flatMap(polynomial -> polynomial.symbols().stream())
                .filter(Operation.class::isInstance)
                .map(Operation.class::cast)
                .filter(operation -> operation.operator() == Operator.DIVIDE
                        && operation.left().equals(Polynomial.of(counter))
                        && !operation.right().mentionsAny(Counter.class::isInstance))
                .findFirst();
    }

    private Access split(int level, Operation division) {
        Span whole = spans.get(level);
        Polynomial divisor = division.right();
        Counter quotient = new Counter();
        Counter rest = new Counter();
        Polynomial rowStart = Polynomial.of(quotient).times(divisor);
        Polynomial firstRow = whole.start().apply(Operator.DIVIDE, divisor);
        Polynomial lastRow = whole.last().apply(Operator.DIVIDE, divisor);
        Polynomial firstInRow = whole.start().minus(rowStart).apply(Operator.MAXIMUM, ZERO);
        Polynomial lastInRow = whole.last().minus(rowStart).apply(Operator.MINIMUM, divisor.plus(-1));

        List<Span> nest = new ArrayList<>(spans);
        nest.set(level, new Span(quotient, firstRow, lastRow.minus(firstRow).plus(1)));
        nest.add(
                level + 1,
                new Span(rest, firstInRow, lastInRow.minus(firstInRow).plus(1)));
        return new Access(address, size, use, nest)
                .substitute(division, Polynomial.of(quotient))
                .substitute(new Operation(Operator.REMAINDER, division.left(), divisor), Polynomial.of(rest))
                .substitute(whole.counter(), rowStart.plus(Polynomial.of(rest)));
    }

    private Access substitute(Symbol symbol, Polynomial replacement) {
        return new Access(
                address.substitute(symbol, replacement),
                size.substitute(symbol, replacement),
                use,
                spans.stream().map(span -> span.substitute(symbol, replacement)).toList());
    }
}
