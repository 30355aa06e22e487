package outgrow.ad.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import outgrow.diagnostics.Place;

/** {@code gain} is the factor by which a function's derivative gets cheaper, and {@code saving} the operations that a call is spared. */
public record Advice(
        String function, Place place, Kind kind, double gain, double saving, String text, List<Place> lines) {
    public enum Kind {
        FORWARD,
        REVERSE,
        MIXED,
        PREACCUMULATE,
        SPLIT_BORDERS;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    private static final double WORTH_MENTIONING = 1.1;
    private static final double ASSUMED_TRIPS = 10;
    private static final double OPERATIONS_FOR_A_BRANCH = 4;
    private static final int MOST_NAMES = 12;

    /** Costs are Griewank and Walther's bounds, in operations, for the whole Jacobian. */
    static List<Advice> on(FunctionProfile function) {
        int inputs = function.inputs()
                * (function.accumulates() && function.outputs() <= function.inputs() ? (int) ASSUMED_TRIPS : 1);
        int outputs = function.outputs();
        int work = function.operations();
        int width = function.cut().width();
        double forward = forward(inputs, work);
        double reverse = reverse(outputs, work);
        List<Advice> all = new ArrayList<>();
        all.add(
                reverse < forward
                        ? of(
                                function,
                                Kind.REVERSE,
                                forward,
                                reverse,
                                "Use reverse mode here: " + sweeps(outputs) + " in place of one for each input.",
                                List.of())
                        : of(
                                function,
                                Kind.FORWARD,
                                reverse,
                                forward,
                                "Use forward mode here: " + sweeps(inputs) + " and no tape, in place of " + outputs
                                        + " in reverse.",
                                List.of()));
        if (function.mode() == Kind.MIXED) {
            List<Graph.Node> narrow = function.cut().nodes().stream()
                    .map(function.graph().nodes()::get)
                    .toList();
            long early = function.cut().before().stream()
                    .filter(i -> function.graph().nodes().get(i).kind() == Graph.Kind.OPERATION)
                    .count();
            // The product of the two Jacobians is a dense kernel, of which a processor does several operations at a
            // time.
            double mixed = reverse(width, early) + forward(width, work - early) + inputs * (double) width * outputs / 2;
            all.add(of(
                    function,
                    Kind.MIXED,
                    Math.min(forward, reverse),
                    mixed,
                    "All passes through " + width + (width == 1 ? " value (" : " values (") + namesOf(narrow)
                            + "). Use reverse mode up to them and forward mode after, and multiply the two Jacobians.",
                    narrow.stream().map(Graph.Node::place).distinct().toList()));
        }
        long partials = function.graph().partials();
        long nonzeros = function.graph().nonzeros();
        if (partials >= 2 * nonzeros) {
            all.add(of(
                    function,
                    Kind.PREACCUMULATE,
                    (double) partials,
                    (double) nonzeros,
                    "Within a larger tape, record only the Jacobian: " + nonzeros
                            + (nonzeros == 1 ? " entry" : " entries") + " in place of " + partials + ".",
                    List.of()));
        }
        if (!function.borders().isEmpty() && inputs > outputs) {
            all.add(of(
                    function,
                    Kind.SPLIT_BORDERS,
                    work + OPERATIONS_FOR_A_BRANCH * function.borders().size(),
                    work,
                    "Give the borders a loop of their own. The interior then has no branch, and the same Jacobian's pattern at every point.",
                    function.borders()));
        }
        return all.stream()
                .filter(advice -> work > 0 && advice.gain() >= WORTH_MENTIONING)
                .toList();
    }

    private static double forward(int directions, long work) {
        return (1 + 1.5 * directions) * work;
    }

    private static double reverse(int directions, long work) {
        return (1.5 + 2.5 * directions) * work;
    }

    private static String sweeps(int count) {
        return count + (count == 1 ? " sweep" : " sweeps");
    }

    private static String namesOf(List<Graph.Node> nodes) {
        return nodes.stream()
                .limit(MOST_NAMES)
                .map(node -> node.label().matches("\\w+")
                        ? node.label()
                        : "the '" + node.label() + "' in line " + node.place().line())
                .collect(Collectors.joining(", ", "", nodes.size() > MOST_NAMES ? ", ..." : ""));
    }

    private static Advice of(
            FunctionProfile function, Kind kind, double before, double after, String text, List<Place> lines) {
        return new Advice(
                function.name(),
                function.place(),
                kind,
                before / after,
                (before - after) * Math.pow(ASSUMED_TRIPS, function.openLoops()),
                text,
                lines);
    }
}
