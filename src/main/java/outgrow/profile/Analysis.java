package outgrow.profile;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import outgrow.profile.model.Efficiency;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.Trace;

/** All that is found in one run's trace. */
record Analysis(
        Trace trace,
        Program program,
        Variables variables,
        Usage usage,
        Ledger ledger,
        Map<Footprints.Key, Footprints.Volume> volumes,
        boolean hasTooManyPieces,
        Meetings meetings,
        List<Report.Phase> phases,
        Report.Timeline timeline,
        double idealNs) {
    static Analysis of(Trace trace, Program program, Lines lines) {
        Variables variables = new Variables(trace, program, lines);
        Usage usage = new Usage(trace, lines);
        Ledger ledger = new Ledger(trace, lines, variables);
        Footprints footprints = new Footprints(lines, variables);
        Phases phases = new Phases(lines, usage.threads.size());
        Timeline timeline = new Timeline(trace);
        trace.forEachRecord((record, thread) -> {
            variables.read(record);
            ledger.read(record);
            if (thread >= 0) {
                usage.read(record, thread);
                timeline.read(record, thread);
                footprints.read(record, thread);
                phases.read(record, thread);
            }
        });
        Meetings meetings = new Meetings(lines);
        double ideal = Replay.onIdealNetwork(trace, meetings);
        ledger.close(meetings.barrierNs);
        return new Analysis(
                trace,
                program,
                variables,
                usage,
                ledger,
                footprints.volumes(),
                footprints.hasTooManyPieces(),
                meetings,
                phases.phases(),
                timeline.result(),
                ideal);
    }

    /** A rank that never had a thread of the team counts too, since it held a core. */
    int threads() {
        return trace.isPlainMpi()
                ? Math.max(usage.threads.size(), 1)
                : Math.max(usage.largestTeam, trace.ranks().size());
    }

    Footprints.Volume volumeAt(Ledger.Key key) {
        return volumes.getOrDefault(new Footprints.Key(key.location(), key.variable()), new Footprints.Volume());
    }

    /** The share of the bytes that move because several ranks write one page. */
    double falseSharingAt(Ledger.Key key) {
        Ledger.Entry entry = ledger.entries.get(key);
        return entry == null || isLock(key.location()) ? 0 : volumeAt(key).interleaved ? 1 : entry.falseSharing();
    }

    boolean isLock(Location location) {
        return usage.at(location).filter(site -> site.kind.equals("lock")).isPresent();
    }

    Efficiency.Run run() {
        double most = Math.max(DoubleStream.of(usage.useful).max().orElse(0), 1);
        double useful = Math.max(DoubleStream.of(usage.useful).sum(), 1);
        // A small team that moves to rank 0 and back has had more threads than it has members.
        most = Math.max(most, useful / threads());
        double elapsed = Math.max((double) trace.end(), most);
        Optional<Efficiency.Counts> counts = Optional.of(new Efficiency.Counts(
                        usage.total(Usage.Counter.INSTRUCTIONS), usage.total(Usage.Counter.CYCLES)))
                .filter(found -> found.instructions() > 0 && found.cycles() > 0);
        return new Efficiency.Run(
                threads(), elapsed / 1e9, Math.clamp(idealNs, most, elapsed) / 1e9, useful / 1e9, most / 1e9, counts);
    }
}
