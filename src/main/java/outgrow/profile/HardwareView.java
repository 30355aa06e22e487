package outgrow.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.machine.Machine;
import outgrow.profile.Usage.Counter;
import outgrow.profile.trace.ThreadTrace;

/** The report's part on hardware: loops on the roofline, cache misses, and other memories. */
record HardwareView(Analysis analysis, Optional<Machine> machine) {
    private static final double LEAST_SHARE_OF_TIME = 0.002;

    Report.Hardware hardware(List<Placement> placements) {
        List<String> notes = new ArrayList<>();
        Optional<Machine.Roofline> roofs = machine.map(HardwareView::roofsOfOneCore);
        List<Report.Point> points = points(roofs);
        List<Report.Misses> misses = misses();
        if (points.isEmpty()) {
            notes.add(
                    analysis.trace().isPlainMpi()
                            ? "The roofline needs the compiler's counts, which a plain MPI program lacks."
                            : "No loop has counts of flops and bytes. Build with --profile to place loops on the roofline.");
        } else {
            notes.add("Flops and bytes are the compiler's counts, for one thread. "
                    + (machine.isPresent()
                            ? "The roofs are one core's share of a full node."
                            : "For the roofs, run `outgrow machine` and give its file with --machine."));
        }
        if (misses.isEmpty()) {
            notes.add("The kernel granted no cache counters, as in many virtual machines, so there are no miss rates.");
        }
        List<Report.WhatIf> whatIf = new WhatIf(analysis, notes).estimates(placements);
        return new Report.Hardware(notes, roofs, points, misses, whatIf);
    }

    private static Machine.Roofline roofsOfOneCore(Machine machine) {
        Function<List<Machine.Roof>, List<Machine.Roof>> shared = roofs -> roofs.stream()
                .map(roof -> new Machine.Roof(
                        roof.name(), roof.height() / Math.max(machine.node().cores(), 1)))
                .toList();
        return new Machine.Roofline(
                shared.apply(machine.roofline().computeRoofs()),
                shared.apply(machine.roofline().memoryRoofs()));
    }

    /** A loop lasts as long as its slowest thread. */
    private List<Report.Point> points(Optional<Machine.Roofline> roofs) {
        List<Report.Point> points = new ArrayList<>();
        analysis.usage().sites.forEach((location, site) -> {
            double ns = DoubleStream.of(site.computed).max().orElse(0);
            if (site.flops > 0
                    && site.bytes > 0
                    && location.isKnown()
                    && ns > LEAST_SHARE_OF_TIME * (double) analysis.trace().end()) {
                double intensity = site.flops / site.bytes;
                double gigaflops = site.flops / ns / analysis.threads();
                points.add(new Report.Point(
                        location,
                        intensity,
                        gigaflops,
                        roofs.flatMap(known -> roofAbove(known, intensity, gigaflops))
                                .map(roof -> gigaflops / roof)));
            }
        });
        points.sort(Comparator.comparing(point -> point.location().toString()));
        return points;
    }

    /** The lowest that the point is under: one above DRAM's must be working in a cache. */
    private static Optional<Double> roofAbove(Machine.Roofline roofs, double intensity, double gigaflops) {
        double peak = roofs.computeRoofs().stream()
                .mapToDouble(Machine.Roof::height)
                .max()
                .orElse(0);
        return Stream.concat(
                        roofs.memoryRoofs().stream().map(roof -> Math.min(peak, roof.height() * intensity)),
                        Stream.of(peak))
                .filter(height -> height >= gigaflops)
                .min(Double::compare);
    }

    private List<Report.Misses> misses() {
        List<ThreadTrace> threads = analysis.usage().threads;
        return IntStream.range(0, threads.size())
                .mapToObj(thread -> new Report.Misses(
                        threads.get(thread).name(),
                        rate(thread, Counter.L1_MISSES, Counter.L1_ACCESSES),
                        rate(thread, Counter.L2_MISSES, Counter.L2_ACCESSES)))
                .filter(rates -> rates.l1().isPresent() || rates.l2().isPresent())
                .toList();
    }

    private Optional<Double> rate(int thread, Counter misses, Counter accesses) {
        Usage usage = analysis.usage();
        return Optional.of(usage.count(thread, accesses))
                .filter(count -> count > 0 && usage.total(misses) > 0)
                .map(count -> (double) usage.count(thread, misses) / count);
    }
}
