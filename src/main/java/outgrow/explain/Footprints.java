package outgrow.explain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import outgrow.analysis.Shape;
import outgrow.analysis.Shape.Follows;
import outgrow.explain.ArrayUse.Reach;

/** Words for the part of an array that an iteration uses. {@code variable} is that of the outermost loop. */
record Footprints(Unit unit, Optional<String> variable, boolean cyclic, boolean divided) {
    private static final List<String> NUMBERS = List.of("no", "one", "two", "three", "four");

    Explanation.Array describe(ArrayUse array) {
        String read =
                wordsFor(array.only(touch -> !touch.writes()), array.halo().filter(_ -> divided));
        String written = wordsFor(array.only(touch -> touch.writes()), Optional.empty());
        String words = !array.isWritten() || read.equals(written)
                ? read
                : !array.isRead() ? written : "reads " + read + "; writes " + written;
        return new Explanation.Array(array.name(), array.isRead(), array.isWritten(), patternOf(array), words);
    }

    /** Such as "one row" or "two planes". */
    String amount(long count, Shape.Unit kind, String adjective) {
        return (count < NUMBERS.size() ? NUMBERS.get((int) count) : Long.toString(count)) + " " + adjective
                + nounFor(kind) + (count == 1 ? "" : "s");
    }

    String quotedVariable() {
        return variable.map(name -> "`" + name + "`").orElse("the loop's index");
    }

    private String patternOf(ArrayUse array) {
        if (array.isScattered()) {
            return "columns";
        }
        if (array.has(Shape.Indirect.class)) {
            return "indirect";
        }
        if (array.has(Shape.Unknown.class) || array.has(Shape.Sliding.class)) {
            return "unknown";
        }
        if (array.has(Shape.PerThread.class)) {
            return "cyclic";
        }
        return array.has(Shape.Whole.class) ? "whole" : cyclic ? "cyclic" : "blocks";
    }

    private String wordsFor(ArrayUse array, Optional<Reach> halo) {
        List<String> parts = new ArrayList<>();
        if (array.inBlocks().has(Follows.class)) {
            parts.add(blocks(array.inBlocks(), halo));
        }
        List<String> tables = tablesOf(List.of(array));
        if (!tables.isEmpty()) {
            parts.add("wherever " + Prose.list(tables) + (tables.size() == 1 ? " points" : " point"));
        }
        array.touches().stream()
                .map(touch -> wordsFor(touch.shape()))
                .flatMap(Optional::stream)
                .distinct()
                .forEach(parts::add);
        return parts.stream().collect(joining(", and "));
    }

    private Optional<String> wordsFor(Shape shape) {
        return switch (shape) {
            case Follows follows ->
                Optional.of("a strip through the whole array, since " + quotedVariable()
                                + " is not its slowest-varying index")
                        .filter(_ -> follows.scattered());
            case Shape.Listed(Optional<String> table) ->
                Optional.of("the run of elements that " + tableName(table) + " gives for " + quotedVariable());
            case Shape.Indirect _ -> Optional.empty();
            case Shape.Whole _ -> Optional.of("elements whose subscripts do not depend on " + quotedVariable());
            case Shape.Sliding _ ->
                Optional.of("a stretch that depends on both " + quotedVariable() + " and an inner loop");
            case Shape.PerThread _ -> Optional.of("the part that the thread's number selects");
            case Shape.Unknown unknown ->
                Optional.of("could not tell: " + new Reasons(unit).againstFootprint(unknown.obstacle()));
        };
    }

    private String blocks(ArrayUse array, Optional<Reach> halo) {
        Optional<Reach> found = array.reach();
        String noun = nounFor(array.unit());
        if (variable.isEmpty()) {
            return "one part after another";
        }
        if (found.isEmpty()) {
            return "a part that moves steadily with " + quotedVariable();
        }
        Reach reach = found.get();
        String range = reach.least() == reach.most()
                ? noun + " " + subscript(reach.least())
                : noun + "s " + subscript(reach.least()) + " to " + subscript(reach.most());
        String wrapping = array.shapes(Follows.class).anyMatch(Follows::wraps) ? ", wrapping round" : "";
        return range + wrapping + halo.map(depth -> halo(depth, array.unit())).orElse("");
    }

    private String halo(Reach reach, Shape.Unit kind) {
        if (reach.before() == reach.after()) {
            return ", " + amount(reach.before(), kind, "halo ") + " each way";
        }
        if (reach.before() == 0 || reach.after() == 0) {
            return ", " + amount(reach.before() + reach.after(), kind, "halo ")
                    + (reach.after() == 0 ? " before" : " after");
        }
        return ", " + amount(reach.before(), kind, "halo ") + " before and " + amount(reach.after(), kind, "")
                + " after";
    }

    private String subscript(long offset) {
        return variable.orElseThrow() + (offset == 0 ? "" : offset < 0 ? Long.toString(offset) : "+" + offset);
    }

    /** Fortran's contiguous lines are columns. */
    private String nounFor(Shape.Unit kind) {
        return switch (kind) {
            case ELEMENT -> "element";
            case ROW -> unit.isFortran() ? "column" : "row";
            case PLANE -> "plane";
            case SLICE -> "slice";
        };
    }

    /** Through which these arrays are reached. */
    static List<String> tablesOf(List<ArrayUse> arrays) {
        return arrays.stream()
                .flatMap(array -> array.shapes(Shape.Indirect.class))
                .map(shape -> tableName(shape.table()))
                .distinct()
                .toList();
    }

    private static String tableName(Optional<String> table) {
        return table.map(name -> "`" + name + "`").orElse("a table");
    }
}
