package outgrow.profile;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.Strand;

/** What the replay on an ideal network shows of each place where threads meet. Times are in ns. */
final class Meetings implements Replay.Observer {
    /** The stretches between two barriers in which the slowest thread spent most of its time at one place. */
    static final class Stretches {
        final Map<Integer, Double> computed = new HashMap<>();
        double slowest;

        double mean() {
            return computed.values().stream()
                    .mapToDouble(Double::doubleValue)
                    .average()
                    .orElse(0);
        }

        /** The thread with the most in all, and its time. */
        Map.Entry<Integer, Double> busiest() {
            return Collections.max(computed.entrySet(), Map.Entry.comparingByValue());
        }
    }

    final Map<Location, Stretches> stretches = new HashMap<>();

    /** Summed over the members, like {@code lateness}, which is what MPI calls would wait on any network. */
    final Map<Location, Double> barrierNs = new HashMap<>();

    final Map<Location, Long> barriers = new HashMap<>();
    final Map<Location, Double> lateness = new HashMap<>();

    private final Lines lines;

    Meetings(Lines lines) {
        this.lines = lines;
    }

    @Override
    public void met(List<Replay.Runner> members, long costNs) {
        Replay.Runner slowest = members.getFirst();
        for (Replay.Runner member : members) {
            slowest = member.computedInAll > slowest.computedInAll ? member : slowest;
        }
        Strand record = slowest.record;
        if (record.kind == Kind.CALL) {
            return;
        }
        Location location = lines.of(record, record.site);
        barrierNs.merge(location, (double) costNs * members.size(), Double::sum);
        barriers.merge(location, 1L, Long::sum);
        if (record.kind == Kind.BARRIER && !slowest.computed.isEmpty()) {
            long place = Collections.max(slowest.computed.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            Stretches here = stretches.computeIfAbsent(lines.of(record, place), _ -> new Stretches());
            here.slowest += slowest.computedInAll;
            members.forEach(member -> here.computed.merge(member.number, member.computedInAll, Double::sum));
        }
    }

    @Override
    public void called(Strand record, double waitedNs) {
        lateness.merge(lines.of(record, record.site), waitedNs, Double::sum);
    }
}
