package outgrow.profile.model;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import outgrow.machine.Machine;

/** What a message costs. {@code bandwidths} are in bytes for each ns, by the size of the message. */
public record Network(double latencyNs, NavigableMap<Long, Double> bandwidths) {
    public static final Network IDEAL = new Network(0, new TreeMap<>(Map.of(0L, Double.POSITIVE_INFINITY)));

    public static Optional<Network> of(Machine machine) {
        return machine.network()
                .filter(network -> !network.mpiLatency().isEmpty())
                .flatMap(network -> {
                    NavigableMap<Long, Double> bandwidths = new TreeMap<>();
                    network.mpiBandwidth().stream()
                            .filter(point -> point.figure().best() > 0)
                            .forEach(point ->
                                    bandwidths.put(point.bytes(), point.figure().best()));
                    return bandwidths.isEmpty()
                            ? Optional.empty()
                            : Optional.of(new Network(
                                    1000
                                            * network.mpiLatency()
                                                    .getFirst()
                                                    .figure()
                                                    .best(),
                                    bandwidths));
                });
    }

    public double messageNs(double bytes) {
        Map.Entry<Long, Double> nearest = bandwidths.ceilingEntry((long) bytes);
        return latencyNs + bytes / (nearest == null ? bandwidths.lastEntry() : nearest).getValue();
    }

    /** A tree of rounds, with the bytes in one of them. */
    public double collectiveNs(int ranks, double bytes) {
        int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
        return rounds == 0 ? 0 : (rounds - 1) * latencyNs + messageNs(bytes);
    }
}
