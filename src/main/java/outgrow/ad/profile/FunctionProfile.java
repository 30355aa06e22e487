package outgrow.ad.profile;

import java.util.List;
import outgrow.diagnostics.Place;

/** {@code openLoops} is the deepest nest of loops whose length is unknown, {@code accumulates} says that one of them sums up its inputs, and {@code borders} are a stencil's branches. */
public record FunctionProfile(
        String name,
        Place place,
        Graph graph,
        Cut cut,
        int reads,
        int writes,
        int openLoops,
        boolean accumulates,
        List<Place> borders) {
    public int inputs() {
        return graph.count(Graph.Kind.INPUT);
    }

    public int outputs() {
        return graph.count(Graph.Kind.OUTPUT);
    }

    public int operations() {
        return graph.count(Graph.Kind.OPERATION);
    }

    /** By the widths alone, as Hück names it. */
    public Advice.Kind mode() {
        return cut.width() < Math.min(inputs(), outputs())
                ? Advice.Kind.MIXED
                : outputs() < inputs() + (accumulates ? 1 : 0) ? Advice.Kind.REVERSE : Advice.Kind.FORWARD;
    }
}
