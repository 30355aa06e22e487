package outgrow.profile;

import static java.util.Comparator.comparingDouble;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import outgrow.profile.model.Device;
import outgrow.profile.model.Estimator;
import outgrow.profile.model.Estimator.Accesses;
import outgrow.profile.trace.Location;

/** Feeds the model of memories with one run's accesses. Its node is one of the run's, with an equal share of them. */
final class WhatIf {
    private static final int LINE_BYTES = 64;
    private static final int VARIABLES_BY_THEMSELVES = 3;

    private final Analysis analysis;
    private final Map<String, Accesses> byVariable = new HashMap<>();
    private final List<String> notes;
    private Accesses all = Accesses.NONE;
    private double streamedBytes;

    WhatIf(Analysis analysis, List<String> notes) {
        this.analysis = analysis;
        this.notes = notes;
        Map<Location, Map<Variable, Footprints.Volume>> volumes = new HashMap<>();
        analysis.volumes()
                .forEach((key, volume) -> volumes.computeIfAbsent(key.location(), _ -> new HashMap<>())
                        .put(key.variable(), volume));
        analysis.usage().sites.forEach((location, site) -> count(site, volumes.getOrDefault(location, Map.of())));
    }

    /** A loop's accesses are shared out by its footprints. Without the compiler's counts, each eight bytes there make one. */
    private void count(Usage.Site site, Map<Variable, Footprints.Volume> volumes) {
        double read =
                volumes.values().stream().mapToDouble(volume -> volume.read).sum();
        double written =
                volumes.values().stream().mapToDouble(volume -> volume.written).sum();
        boolean counted = site.loads + site.stores > 0;
        Accesses here =
                counted ? new Accesses(site.loads, site.stores) : new Accesses(read, written).times(1.0 / Double.BYTES);
        all = all.plus(here);
        streamedBytes += counted ? site.bytes : read + written;
        volumes.forEach((variable, volume) -> byVariable.merge(
                variable.name,
                new Accesses(
                        here.reads() * Ledger.ratio(volume.read, read),
                        here.writes() * Ledger.ratio(volume.written, written)),
                Accesses::plus));
    }

    List<Report.WhatIf> estimates(List<Placement> chosen) {
        if (all.total() == 0) {
            notes.add("No loop's accesses are known, so other memories are not modelled.");
            return List.of();
        }
        Estimator estimator = estimator();
        Estimator.Estimate usual = estimate(estimator, Map.of(Device.DRAM, all));
        Map<String, Map<Device, Accesses>> cases = new LinkedHashMap<>();
        if (!chosen.isEmpty()) {
            cases.put(chosen.stream().map(Placement::toString).collect(Collectors.joining("; ")), placed(chosen));
        }
        Device.MEMORIES.forEach(device -> cases.put("everything in " + device.name(), Map.of(device, all)));
        byVariable.entrySet().stream()
                .sorted(comparingDouble(entry -> -entry.getValue().total()))
                .limit(VARIABLES_BY_THEMSELVES)
                .map(entry -> new Placement(List.of(entry.getKey()), Device.PCRAM))
                .forEach(one -> cases.putIfAbsent(one.toString(), placed(List.of(one))));
        return cases.entrySet().stream()
                .map(entry -> {
                    Estimator.Estimate found = estimate(estimator, entry.getValue());
                    return new Report.WhatIf(
                            entry.getKey(),
                            found.seconds(),
                            found.joules(),
                            found.seconds() / usual.seconds(),
                            found.joules() / usual.joules());
                })
                .toList();
    }

    private Estimator estimator() {
        Usage usage = analysis.usage();
        double counted = DoubleStream.of(usage.accesses).sum();
        double busiest = counted == 0
                ? 1.0 / analysis.threads()
                : DoubleStream.of(usage.accesses).max().orElse(0) / counted;
        double accesses = (double) usage.total(Usage.Counter.L1_ACCESSES);
        boolean measured = accesses > 0 && usage.total(Usage.Counter.L2_MISSES) > 0;
        double streamed = Math.min(streamedBytes / LINE_BYTES / all.total(), 1);
        notes.add(
                "Other memories are a model of latencies, not a measurement. "
                        + (measured
                                ? "Its miss rates come from the counters."
                                : "Without counters, it takes each line of an array that a loop streams through as a miss of both caches."));
        return Estimator.of(
                Math.ceilDiv(analysis.threads(), hosts()),
                all.times(busiest),
                measured ? (double) usage.total(Usage.Counter.L1_MISSES) / accesses : streamed,
                measured ? (double) usage.total(Usage.Counter.L2_MISSES) / accesses : streamed);
    }

    private Estimator.Estimate estimate(Estimator estimator, Map<Device, Accesses> placement) {
        Map<Device, Accesses> onOneNode = new HashMap<>(placement);
        onOneNode.replaceAll((_, accesses) -> accesses.times(1.0 / hosts()));
        Estimator.Estimate node = estimator.estimate(onOneNode);
        return new Estimator.Estimate(node.seconds(), node.joules() * hosts());
    }

    private int hosts() {
        return analysis.trace().hosts();
    }

    /** All else stays in DRAM. The first placement of a variable counts. */
    private Map<Device, Accesses> placed(List<Placement> placements) {
        Map<Device, Accesses> result = new HashMap<>(Map.of(Device.DRAM, all));
        Set<String> moved = new HashSet<>();
        for (Placement placement : placements) {
            for (String wanted : placement.variables()) {
                Optional<String> name = byVariable.keySet().stream()
                        .filter(wanted::equalsIgnoreCase)
                        .max(Comparator.comparing(wanted::equals));
                if (name.isEmpty()) {
                    notes.add("--place names `" + wanted + "`, which no loop is known to touch. These are: "
                            + String.join(", ", new TreeSet<>(byVariable.keySet())) + ".");
                } else if (moved.add(name.get())) {
                    Accesses accesses = byVariable.getOrDefault(name.get(), Accesses.NONE);
                    result.merge(Device.DRAM, accesses.times(-1), Accesses::plus);
                    result.merge(placement.device(), accesses, Accesses::plus);
                }
            }
        }
        return result;
    }
}
