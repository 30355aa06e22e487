package outgrow.grid.kernel;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.grid.source.Span;
import outgrow.grid.source.Symbol;

/**
 * A mention of a variable in a loop. A field's subscripts are its coordinates in natural order, and then its components.
 *
 * @param name with its members, and after inlining
 * @param symbol that of the field, or else of the first name
 */
public record Access(String name, Optional<Symbol> symbol, List<Coordinate> subscripts, Mode mode, Span span) {
    public enum Mode {
        READ,
        WRITE,
        /** By a procedure that may read it first. */
        UPDATE,
        /** To a Fortran procedure of which nothing is known. */
        PASSED
    }

    public Optional<Symbol.Field> field() {
        return symbol.flatMap(Symbol::field);
    }

    public String key() {
        return span.source().host().key(name);
    }

    public boolean has(Symbol.Trait trait) {
        return symbol.filter(known -> known.has(trait)).isPresent();
    }

    boolean isScalar() {
        return subscripts.isEmpty() && field().isEmpty() && !has(Symbol.Trait.ARRAY);
    }

    boolean writes() {
        return mode == Mode.WRITE || mode == Mode.UPDATE;
    }

    public boolean mayWrite() {
        return mode != Mode.READ;
    }

    /** Such as two components. */
    boolean isApartFrom(Access other) {
        return pairedWith(other)
                .anyMatch(pair -> pair.getFirst().value().isNumber()
                        && pair.getLast().value().isNumber()
                        && pair.stream().allMatch(each -> each.wrapsIn().isEmpty())
                        && !pair.getFirst().equals(pair.getLast()));
    }

    /** How far ahead along a dimension this access's point is, when the other's touches the same element. */
    OptionalLong leadOver(Access other, String dimension) {
        return pairedWith(other)
                .filter(pair -> pair.stream().allMatch(each -> each.along().equals(Optional.of(dimension))))
                .mapToLong(pair -> pair.getLast().value().constant()
                        - pair.getFirst().value().constant())
                .findFirst();
    }

    /** The dimensions in which two points must agree for both accesses to touch one element. */
    Set<String> agreementWith(Access other) {
        return pairedWith(other)
                .filter(pair -> pair.getFirst().value().equals(pair.getLast().value()))
                .flatMap(pair -> pair.getFirst().distinctIn().stream())
                .collect(Collectors.toSet());
    }

    private Stream<List<Coordinate>> pairedWith(Access other) {
        return IntStream.range(0, Math.min(subscripts.size(), other.subscripts.size()))
                .mapToObj(i -> List.of(subscripts.get(i), other.subscripts.get(i)));
    }
}
