package outgrow.explain;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.analysis.Shape;
import outgrow.analysis.Shape.Follows;
import outgrow.analysis.Sweep;
import outgrow.analysis.Sweep.Touch;

/** All that one loop does to one array. */
record ArrayUse(String name, List<Touch> touches) {
    static final String UNNAMED = "(unnamed)";

    /** The least and greatest number that is added to the loop's variable. */
    record Reach(long least, long most) {
        long before() {
            return Math.max(0, -least);
        }

        long after() {
            return Math.max(0, most);
        }
    }

    static List<ArrayUse> of(Sweep sweep) {
        return sweep.touches().stream()
                .collect(groupingBy(touch -> touch.array().orElse(UNNAMED), LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .map(entry -> new ArrayUse(entry.getKey(), entry.getValue()))
                .toList();
    }

    boolean isRead() {
        return touches.stream().anyMatch(touch -> !touch.writes());
    }

    boolean isWritten() {
        return touches.stream().anyMatch(Touch::writes);
    }

    ArrayUse only(Predicate<Touch> test) {
        return new ArrayUse(name, touches.stream().filter(test).toList());
    }

    <T extends Shape> Stream<T> shapes(Class<T> kind) {
        return touches.stream().map(Touch::shape).filter(kind::isInstance).map(kind::cast);
    }

    boolean has(Class<? extends Shape> kind) {
        return shapes(kind).findAny().isPresent();
    }

    boolean isScattered() {
        return shapes(Follows.class).anyMatch(Follows::scattered);
    }

    /** The accesses that give each thread a compact part. */
    ArrayUse inBlocks() {
        return only(touch -> touch.shape() instanceof Follows follows && !follows.scattered());
    }

    Shape.Unit unit() {
        return shapes(Follows.class)
                .map(Follows::unit)
                .max(Comparator.naturalOrder())
                .orElse(Shape.Unit.SLICE);
    }

    /** Empty unless every access that follows the loop's variable does so at a known distance. */
    Optional<Reach> reach() {
        if (!has(Follows.class)
                || shapes(Follows.class).anyMatch(follows -> follows.offsets().isEmpty())) {
            return Optional.empty();
        }
        LongSummaryStatistics offsets = shapes(Follows.class)
                .flatMap(follows -> follows.offsets().stream())
                .mapToLong(Long::longValue)
                .summaryStatistics();
        return Optional.of(new Reach(offsets.getMin(), offsets.getMax()));
    }

    /** What it reads of other threads' blocks. A thread's block is what it writes, if it does. */
    Optional<Reach> halo() {
        Reach own = inBlocks().only(Touch::writes).reach().orElse(new Reach(0, 0));
        return inBlocks()
                .only(touch -> !touch.writes())
                .reach()
                .map(read -> new Reach(read.least() - own.least(), read.most() - own.most()))
                .filter(reach -> reach.before() + reach.after() > 0);
    }

    /** Whether it may reach into other threads' blocks, by an amount that is not known. */
    boolean hasUnknownReach() {
        return has(Shape.Unknown.class)
                || has(Shape.Sliding.class)
                || (inBlocks().has(Follows.class) && inBlocks().reach().isEmpty());
    }

    String quoted() {
        return name.equals(UNNAMED) ? "an unnamed array" : "`" + name + "`";
    }
}
