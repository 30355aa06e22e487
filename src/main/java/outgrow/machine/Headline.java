package outgrow.machine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import outgrow.machine.Machine.Point;
import outgrow.report.Figures;

/** One of the figures that sum a machine up. {@code remark} is for a reader of this machine's alone. */
record Headline(String name, String unit, Figure figure, String remark) {
    boolean isBetterWhenLower() {
        return unit.equals("ns") || unit.equals("us");
    }

    static List<Headline> of(Machine machine) {
        List<Headline> all = new ArrayList<>();
        all.add(new Headline("clock", "GHz", machine.node().gigahertz(), ""));
        for (Machine.Peak peak : machine.peaks()) {
            all.add(new Headline(
                    "peak, " + peak.width() + ", " + peak.precision(),
                    "GFlop/s",
                    peak.allCores(),
                    Figures.round(peak.theoryForACore() * machine.node().cores()) + " in theory; one core "
                            + Figures.round(peak.oneCore().best())));
        }
        addMemory(all, machine);
        machine.network().ifPresent(network -> addNetwork(all, network));
        machine.storage().ifPresent(storage -> {
            all.add(new Headline("storage, writing", "GB/s", storage.writing(), storage.directory()));
            all.add(new Headline("storage, reading", "GB/s", storage.reading(), ""));
        });
        return all;
    }

    private static void addMemory(List<Headline> all, Machine machine) {
        Machine.Memory memory = machine.memory();
        for (Machine.StreamRun run : memory.stream()) {
            if (run.threads() == machine.node().cores()) {
                all.add(new Headline("STREAM " + run.kernel(), "GB/s", run.gigabytes(), ""));
            }
        }
        for (Machine.Roof roof : machine.roofline().memoryRoofs()) {
            double spread = memory.readAllCores().stream()
                    .map(Point::figure)
                    .filter(figure -> figure.best() == roof.height())
                    .mapToDouble(Figure::spread)
                    .findFirst()
                    .orElse(0);
            all.add(new Headline("reading, " + roof.name(), "GB/s", new Figure(roof.height(), spread), ""));
        }
        for (Machine.Cache cache : memory.caches()) {
            String sizes = cache.foundBytes().map(Figures::bytes).orElse("none") + " found, "
                    + cache.reportedBytes().map(Figures::bytes).orElse("none") + " reported";
            cache.nanoseconds()
                    .ifPresent(latency -> all.add(new Headline(
                            "latency, " + cache.name(),
                            "ns",
                            memory.randomLatency().stream()
                                    .map(Point::figure)
                                    .filter(figure -> figure.best() == latency)
                                    .findFirst()
                                    .orElse(new Figure(latency, 0)),
                            sizes + (cache.agrees() ? "" : ": they disagree"))));
        }
        memory.randomLatency().reversed().stream()
                .findFirst()
                .ifPresent(point -> all.add(new Headline("latency, DRAM", "ns", point.figure(), "")));
    }

    private static void addNetwork(List<Headline> all, Machine.Network network) {
        // Figures are compared by name, so those of another scope get another.
        boolean local = network.between().equals(Machine.Network.WITHIN_NODE);
        String scope = local ? ", in the node" : ", between nodes";
        String team = ", " + network.ranks() + (local ? " cores" : " nodes");
        String dips = network.dips().isEmpty()
                ? ""
                : "only MPI dips at "
                        + network.dips().stream().map(Figures::bytes).collect(Collectors.joining(", "))
                        + "; look at its eager limits";
        network.mpiLatency().stream()
                .findFirst()
                .ifPresent(point -> all.add(
                        new Headline("MPI latency" + scope, "us", point.figure(), local ? "" : network.between())));
        highest(network.mpiBandwidth())
                .ifPresent(figure -> all.add(new Headline("MPI bandwidth" + scope, "GB/s", figure, dips)));
        all.add(new Headline("MPI barrier" + team, "us", network.barrier(), ""));
        all.add(new Headline("MPI allreduce" + team, "us", network.allreduce(), ""));
        network.tcpLatency().stream()
                .findFirst()
                .ifPresent(point -> all.add(new Headline("TCP latency" + scope, "us", point.figure(), "")));
        highest(network.tcpBandwidth())
                .ifPresent(figure -> all.add(new Headline("TCP bandwidth" + scope, "GB/s", figure, "")));
        highest(network.infinibandBandwidth())
                .ifPresent(figure -> all.add(new Headline("ib_read_bw", "GB/s", figure, "")));
    }

    private static Optional<Figure> highest(List<Point> curve) {
        return curve.stream().map(Point::figure).max(Comparator.comparingDouble(Figure::best));
    }
}
