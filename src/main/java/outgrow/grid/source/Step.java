package outgrow.grid.source;

import java.util.List;

/** A statement that may take part in a fusion. {@code alone} if it is all that an {@code if}, a loop or a pragma governs. */
public sealed interface Step {
    Span span();

    boolean alone();

    record Foreach(Span span, boolean alone, Token index, Span domain, Span body) implements Step {}

    record Call(Span span, boolean alone, int name, List<Span> arguments) implements Step {}

    default boolean follows(Step earlier) {
        return !alone()
                && !earlier.alone()
                && span().slice(earlier.span().to(), span().from()).tokens().allMatch(token -> token.is(";"));
    }
}
