package outgrow.analysis;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.analysis.Polynomial.Product;
import outgrow.analysis.Symbol.Counter;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Finds the d of {@code a[i + d][j]}, {@code a[(i + d) * n + j]} or {@code a(j, i + d)}, for a loop's variable i. The
 * address alone cannot tell, since an array's lower bounds and start are in it too. {@code collapsed} are the variables of any loops that are
 * collapsed with it, and {@code pinned} gives values to the counters of loops over neighbours.
 */
record Subscript(Polynomial variable, List<Polynomial> collapsed, Map<Counter, Long> pinned, boolean fortran) {
    /** A smaller constant factor is a step, as in {@code a[2 * i]}, rather than the length of a row. */
    private static final long SHORTEST_ROW = 16;

    private static final int MAX_DEPTH = 60;

    /** Empty unless exactly one subscript is the variable plus a number. */
    OptionalLong offsetIn(Operand pointer) {
        List<OptionalLong> found = search(pointer, false, MAX_DEPTH).toList();
        return found.size() == 1 ? found.getFirst() : OptionalLong.empty();
    }

    /** Whether a flat index adds something fixed that may amount to whole rows, as in {@code a[i * n + j - n]}. */
    boolean isShifted(Operand pointer) {
        Predicate<Operand> isCompound = each -> each.value().opcode() != Opcode.LOAD
                && each.value().opcode() != Opcode.PHI
                && Strides.varies(each.polynomial())
                && Stream.concat(Stream.of(variable), collapsed.stream())
                        .noneMatch(
                                own -> each.polynomial().minus(own).asNumber().isPresent()
                                        || valueOf(each).minus(own).asNumber().isPresent());
        return pointer.expression(isCompound).stream()
                .filter(isCompound)
                .filter(each -> each.value().opcode() == Opcode.ADD
                        || each.value().opcode() == Opcode.SUBTRACT
                        || each.value().opcode() == Opcode.ELEMENT_POINTER)
                .flatMap(sum -> sum.sources().stream())
                .filter(term -> term.value().type().isInteger())
                .map(Operand::polynomial)
                .anyMatch(term ->
                        !Strides.varies(term) && Math.abs(term.asNumber().orElse(SHORTEST_ROW)) >= SHORTEST_ROW);
    }

    /**
     * How many rows of length {@code row} a shifted index adds. Unless an inner loop {@code ascends} from the start of the
     * row, the shift may as well lead to the row's end.
     */
    OptionalLong rowsAdded(Polynomial address, long offset, Polynomial row, boolean ascends) {
        Polynomial rest = address.without(Counter.class::isInstance)
                .minus(row.times(variable.without(Counter.class::isInstance).plus(offset)));
        Map.Entry<Product, Long> leading = Strides.leadingTermOf(row).orElseThrow();
        long rows = Math.round((double) rest.terms().getOrDefault(leading.getKey(), 0L) / leading.getValue());
        Polynomial beyond = rest.minus(row.times(rows));
        List<Product> unexplained = beyond.terms().keySet().stream()
                .filter(product -> !product.factors().isEmpty() && !isPointer(product))
                .toList();
        if (unexplained.stream().anyMatch(product -> Strides.digitsOf(product) >= Strides.digitsOf(leading.getKey()))) {
            return OptionalLong.empty();
        }
        boolean fallsShort = unexplained.isEmpty()
                ? beyond.constantTerm() < 0 && !ascends
                : unexplained.stream().anyMatch(product -> beyond.terms().getOrDefault(product, 0L) < 0);
        if (rows > 0 && fallsShort) {
            return unexplained.isEmpty() ? OptionalLong.of(rows - 1) : OptionalLong.empty();
        }
        return rows > 0 && !ascends ? OptionalLong.empty() : OptionalLong.of(rows);
    }

    private static boolean isPointer(Product product) {
        return product.factors().keySet().stream()
                .anyMatch(symbol -> (symbol instanceof Symbol.Given(Value value)
                                && value.type().isPointer())
                        || (symbol instanceof Symbol.Loaded loaded
                                && loaded.type().isPointer()));
    }

    private Stream<OptionalLong> search(Operand operand, boolean isSubscript, int depth) {
        Polynomial value = valueOf(operand);
        if (value.symbols().stream().noneMatch(symbol -> symbol instanceof Counter && variable.mentions(symbol))
                || collapsed.stream()
                        .anyMatch(other ->
                                operand.polynomial().minus(other).asNumber().isPresent())) {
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

    private Polynomial valueOf(Operand operand) {
        Polynomial value = Strides.interior(operand.polynomial());
        for (Map.Entry<Counter, Long> counter : pinned.entrySet()) {
            value = value.substitute(counter.getKey(), Polynomial.of(counter.getValue()));
        }
        return value;
    }

    private static boolean isRowLength(Operand factor) {
        return factor.polynomial().asNumber().orElse(SHORTEST_ROW) >= SHORTEST_ROW;
    }
}
