package outgrow.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import outgrow.analysis.Polynomial.Product;
import outgrow.analysis.Symbol.Counter;
import outgrow.llvm.Value;

/**
 * Counts the accesses of one iteration. Two are of one stream if a few steps of the loops around them lead from one to the
 * other, as for the points of a stencil. Each stream moves its bytes once for reading, and once for writing.
 */
final class Streams {
    private static final long MOST_STEPS = 8;

    private record Stream(Polynomial address, List<Polynomial> strides, Use use) {}

    private final Set<List<Object>> seen = new HashSet<>();
    private final Set<List<Object>> unknown = new HashSet<>();
    private final List<Stream> streams = new ArrayList<>();
    private Work work = Work.NONE;

    Work work() {
        return work;
    }

    /** The pointer is an offset from {@code base}. An array that is {@code cached} causes no traffic. */
    void add(Access access, Value pointer, Value base, boolean cached) {
        boolean known = access.address().isKnown();
        if (seen.add(List.of(known ? access.address() : pointer, access.use()))) {
            boolean writes = access.use() == Use.WRITE;
            boolean moves = !cached && (known ? startsStream(access) : unknown.add(List.of(base, access.use())));
            work = work.plus(new Work(
                    0, writes ? 0 : 1, writes ? 1 : 0, moves ? access.size().constantTerm() : 0));
        }
    }

    private boolean startsStream(Access access) {
        Polynomial address =
                Strides.interior(Strides.flattened(access.address(), each -> each.mentionsAny(Streams::isIndex)));
        if (streams.stream().anyMatch(stream -> stream.use() == access.use() && reaches(stream, address))) {
            return false;
        }
        Polynomial linear = new Access(fromChunkStart(address), access.size(), access.use(), access.spans())
                .uncollapsed(_ -> {})
                .uncollapsed(_ -> {})
                .address();
        List<Polynomial> strides = linear.symbols().stream()
                .filter(Streams::isIndex)
                .map(linear::slopeIn)
                .filter(stride -> stride.isKnown() && !stride.equals(Polynomial.ZERO))
                .sorted(Comparator.comparingDouble(stride -> -Strides.digitsOf(stride)))
                .toList();
        streams.add(new Stream(address, strides, access.use()));
        return true;
    }

    /** A collapsed loop divides its counter plus the start of its chunk. The strides are the same without that. */
    private static Polynomial fromChunkStart(Polynomial address) {
        for (Symbol symbol : address.symbols()) {
            if (symbol instanceof Symbol.Operation(Symbol.Operator operator, Polynomial index, Polynomial _)
                    && operator == Symbol.Operator.DIVIDE) {
                Polynomial start = index.without(Counter.class::isInstance);
                for (Symbol counter : index.symbols()) {
                    if (counter instanceof Counter && index.minus(start).equals(Polynomial.of(counter))) {
                        return address.substitute(
                                counter, Polynomial.of(counter).minus(start));
                    }
                }
            }
        }
        return address;
    }

    /** The variables of outer loops are given values. */
    private static boolean isIndex(Symbol symbol) {
        return symbol instanceof Counter
                || (symbol instanceof Symbol.Given(Value value) && value.type().isInteger());
    }

    private static boolean reaches(Stream stream, Polynomial address) {
        Polynomial distance = address.minus(stream.address());
        for (Polynomial stride : stream.strides()) {
            Map.Entry<Product, Long> leading = Strides.leadingTermOf(stride).orElseThrow();
            long steps = Math.round((double) distance.terms().getOrDefault(leading.getKey(), 0L) / leading.getValue());
            distance = Math.abs(steps) <= MOST_STEPS ? distance.minus(stride.times(steps)) : distance;
        }
        return distance.equals(Polynomial.ZERO);
    }
}
