package outgrow.profile;

import java.util.List;
import java.util.Optional;
import outgrow.machine.Machine;
import outgrow.profile.model.Efficiency;
import outgrow.profile.trace.Location;

/** What {@code outgrow profile} has found: report.json, whose fields docs/profile.md explains. Shares run from 0 to 1. */
public record Report(
        int version,
        String program,
        int ranks,
        int threads,
        double seconds,
        boolean complete,
        List<String> warnings,
        List<Finding> findings,
        Study study,
        Data data,
        List<Loop> loops,
        List<Phase> phases,
        Timeline timeline,
        Hardware hardware,
        List<Source> sources) {
    public static final int VERSION = 1;

    /** {@code seconds} is what the run would gain without it. */
    public record Finding(
            String kind,
            boolean alarm,
            double seconds,
            double share,
            Location location,
            Optional<String> variable,
            String text,
            String advice) {}

    public record Study(boolean weak, List<Run> runs, Optional<String> diagnosis, Optional<String> predictedFor) {}

    public record Run(
            int ranks,
            int threads,
            double seconds,
            double idealSeconds,
            Optional<Double> predictedSeconds,
            double serialShare,
            Efficiency efficiency) {}

    public record Cost(long bytes, long messages, long faults, double waitSeconds) {}

    /** {@code total} and {@code pairs} are exact, but for the pairs' faults and waiting. */
    public record Data(
            Cost total,
            boolean sampled,
            double overheadShare,
            double unattributedShare,
            List<Pair> pairs,
            List<Variable> variables,
            List<Allocation> allocations) {}

    public record Pair(int from, int to, Cost cost) {}

    /** What one rank reads of another's writes, by the loops' footprints. */
    public record Halo(int from, int to, long bytes) {}

    public record Variable(
            String name,
            Location location,
            long sizeBytes,
            Cost cost,
            long localBytes,
            long remoteBytes,
            double falseSharing,
            List<Pair> pairs,
            List<Halo> halos) {}

    /** Those of one variable and size, by one rank. One that was never freed lives to the end. */
    public record Allocation(
            String variable,
            Location location,
            int rank,
            long bytes,
            long count,
            double bornAt,
            double meanLifeSeconds,
            long neverFreed) {}

    /** A loop, critical section, MPI call or line of serial code. {@code seconds} is the mean over all threads. */
    public record Loop(
            Location location,
            String kind,
            long runs,
            double seconds,
            double balance,
            Cost cost,
            List<Use> variables) {}

    public record Use(String variable, Cost cost, long localBytes, long remoteBytes, double falseSharing) {}

    /** Bursts of computing that end at one place and take about as long. {@code share} is of all computing. */
    public record Phase(Location location, boolean serial, long bursts, double meanSeconds, double share) {}

    public record Timeline(List<String> activities, List<Row> rows) {}

    /** For each activity, a digit for each slice of the run: its share in ninths. Empty if there is none. */
    public record Row(String name, List<String> shares) {}

    public record Hardware(
            List<String> notes,
            Optional<Machine.Roofline> roofs,
            List<Point> points,
            List<Misses> misses,
            List<WhatIf> whatIf) {}

    /** For one thread, like the roofs. */
    public record Point(Location location, double flopsForAByte, double gigaflops, Optional<Double> shareOfRoof) {}

    public record Misses(String thread, Optional<Double> l1, Optional<Double> l2) {}

    /** The ratios are to the same model with everything in DRAM. */
    public record WhatIf(String placement, double seconds, double joules, double timeRatio, double energyRatio) {}

    public record Source(String file, List<Line> lines) {}

    /** {@code share} is of all samples. */
    public record Line(int number, String text, double share, long bytes, double waitSeconds, List<String> notes) {}
}
