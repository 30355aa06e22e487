package outgrow.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import outgrow.analysis.Shape;
import outgrow.analysis.Sweep.Touch;

/** The calls that a port to MPI would need around a loop, if its arrays were divided along their slowest index. */
record MpiSketch(Footprints words, List<ArrayUse> arrays) {
    List<String> ofLoop(List<String> variables, List<String> reduced) {
        List<String> lines = new ArrayList<>();
        arrays.forEach(array -> lines.addAll(before(array.only(touch -> !touch.writes()), array.halo())));
        lines.add("loop over this rank's "
                + (words.cyclic() ? "chunks" : "block")
                + (variables.isEmpty() ? "" : " of " + String.join(", ", variables)));
        arrays.forEach(array -> lines.addAll(after(array.only(Touch::writes))));
        lines.addAll(ofReduction(reduced));
        return lines;
    }

    static List<String> ofReduction(List<String> reduced) {
        return reduced.stream().map(name -> "MPI_Allreduce(" + name + ")").toList();
    }

    private List<String> before(ArrayUse array, Optional<ArrayUse.Reach> reach) {
        String name = array.name();
        List<String> lines = new ArrayList<>();
        if (array.isScattered()) {
            lines.add("MPI_Alltoall(" + name + ": from blocks to strips)");
        }
        if (array.has(Shape.Whole.class)) {
            lines.add("MPI_Bcast or MPI_Allgather(" + name + ": what every rank reads, if it has changed)");
        }
        array.shapes(Shape.Indirect.class)
                .limit(1)
                .forEach(shape -> lines.add("MPI_Alltoallv(" + name + ": the elements that "
                        + shape.table().orElse("a table") + " names)"));
        if (array.hasUnknownReach()) {
            lines.add("MPI_Alltoallv(" + name + ": whatever is read outside this rank's part, if anything)");
        }
        reach.ifPresent(halo -> {
            String part = words.cyclic() ? " of each chunk" : "";
            if (halo.before() > 0) {
                lines.add("MPI_Sendrecv(" + name + ": last " + edge(halo.before(), array) + part
                        + " to rank+1, halo from rank-1)");
            }
            if (halo.after() > 0) {
                lines.add("MPI_Sendrecv(" + name + ": first " + edge(halo.after(), array) + part
                        + " to rank-1, halo from rank+1)");
            }
        });
        return lines;
    }

    private String edge(long depth, ArrayUse array) {
        return words.amount(depth, array.inBlocks().unit(), "").replaceFirst("^one ", "");
    }

    private static List<String> after(ArrayUse array) {
        if (array.isScattered()) {
            return List.of("MPI_Alltoall(" + array.name() + ": from strips back to blocks)");
        }
        return array.has(Shape.Indirect.class) || array.has(Shape.Unknown.class)
                ? List.of("MPI_Alltoallv(" + array.name() + ": the changed elements to their owners)")
                : List.of();
    }
}
