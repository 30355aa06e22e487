package outgrow.analysis;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import outgrow.analysis.Polynomial.Product;
import outgrow.analysis.Symbol.Counter;
import outgrow.llvm.Opcode;

/**
 * Finds the d of {@code a[i + d][j]}, {@code a[(i + d) * n + j]} or {@code a(j, i + d)}, for a loop's variable i. The
 * address alone cannot tell, since an array's lower bounds and start are in it too. {@code collapsed} are the variables of any loops that are
 * collapsed with it.
 */
record Subscript(Polynomial variable, List<Polynomial> collapsed, boolean fortran) {
    /** A smaller constant factor is a step, as in {@code a[2 * i]}, rather than the length of a row. */
    private static final long SHORTEST_ROW = 16;

    private static final int MAX_DEPTH = 60;

    /** Empty unless exactly one subscript is the variable plus a number. */
    OptionalLong offsetIn(Operand pointer) {
        List<OptionalLong> found = search(pointer, false, MAX_DEPTH).toList();
        return found.size() == 1 ? found.getFirst() : OptionalLong.empty();
    }

    /**
     * How many more rows of length {@code row} a flat index adds, as in {@code a[i * n + j - n]}. If no inner loop
     * {@code ascends} from the start of the row, it may be the row's end that adds them.
     */
    long rowsAdded(Polynomial address, long offset, Polynomial row, boolean ascends) {
        Polynomial rest = address.without(Counter.class::isInstance)
                .minus(row.times(variable.without(Counter.class::isInstance).plus(offset)));
        Map.Entry<Product, Long> leading = Strides.leadingTermOf(row).orElseThrow();
        long rows = Math.round((double) rest.terms().getOrDefault(leading.getKey(), 0L) / leading.getValue());
        Polynomial beyond = rest.minus(row.times(rows)).without(symbol -> !row.mentions(symbol));
        boolean fallsShort = Strides.leadingTermOf(beyond)
                .filter(term -> term.getValue() < 0)
                .isPresent();
        return rows > 0 && !ascends && (fallsShort || beyond.equals(Polynomial.ZERO)) ? rows - 1 : rows;
    }

    private Stream<OptionalLong> search(Operand operand, boolean isSubscript, int depth) {
        Polynomial value = Strides.interior(operand.polynomial());
        if (value.symbols().stream().noneMatch(symbol -> symbol instanceof Counter && variable.mentions(symbol))
                || collapsed.stream()
                        .anyMatch(other -> value.minus(other).asNumber().isPresent())) {
            return Stream.empty();
        }
        OptionalLong offset = value.minus(variable).asNumber();
        if (depth == 0 || (isSubscript && (offset.isPresent() || fortran))) {
            return Stream.of(offset);
        }
        if (operand.acrossCall().isPresent()) {
            return search(operand.acrossCall().get(), isSubscript, depth - 1);
        }
        Opcode opcode = operand.value().opcode();
        return switch (opcode) {
            case ELEMENT_POINTER ->
                operand.sources().stream().flatMap(source -> search(source, !fortran && source.index() > 0, depth - 1));
            case LOAD ->
                operand.value().type().isPointer() ? search(operand.operand(0), false, depth - 1) : Stream.empty();
            case TRUNCATE, ZERO_EXTEND, SIGN_EXTEND -> search(operand.operand(0), isSubscript, depth - 1);
            // flang subtracts the lower bound from each subscript.
            case SUBTRACT -> search(operand.operand(0), fortran, depth - 1);
            case ADD, MULTIPLY ->
                operand.sources().stream()
                        .flatMap(source -> search(
                                source,
                                !fortran
                                        && opcode == Opcode.MULTIPLY
                                        && isRowLength(operand.operand(1 - source.index())),
                                depth - 1));
            default -> Stream.of(OptionalLong.empty());
        };
    }

    private static boolean isRowLength(Operand factor) {
        return factor.polynomial().asNumber().orElse(SHORTEST_ROW) >= SHORTEST_ROW;
    }
}
