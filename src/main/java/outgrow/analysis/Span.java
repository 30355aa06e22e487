package outgrow.analysis;

import outgrow.analysis.Symbol.Counter;

/** A counter that takes {@code count} values from {@code start} on. Both may depend on the spans around it. */
public record Span(Counter counter, Polynomial start, Polynomial count) {
    Polynomial last() {
        return start.plus(count).plus(-1);
    }

    Span substitute(Symbol symbol, Polynomial replacement) {
        return new Span(counter, start.substitute(symbol, replacement), count.substitute(symbol, replacement));
    }
}
