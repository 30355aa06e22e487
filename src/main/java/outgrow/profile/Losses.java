package outgrow.profile;

import static java.util.Comparator.comparingDouble;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import outgrow.explain.Explanation;
import outgrow.profile.Loss.Cause;
import outgrow.profile.model.Efficiency;
import outgrow.profile.trace.Location;
import outgrow.report.Figures;

/** Finds where a run lost time, and why. */
final class Losses {
    private static final double ALARMING_SHARE = 0.1;
    /** A core that is slowed by a neighbour looks like imbalance. One of two at half its speed costs this much. */
    private static final double ALARMING_SHARE_OF_IMBALANCE = 0.25;

    private static final Set<Cause> LIKE_NOISE = Set.of(Cause.IMBALANCE, Cause.SHIFTING_IMBALANCE);

    private static final double ALARMING_NS = 20e6;
    private static final double NOTABLE_SHARE = 0.002;
    /** The slowest clock that a kernel ticks by. */
    private static final double LONGEST_SAMPLE_NS = 10e6;

    private static final int MISSED_SAMPLES = 3;
    private static final int MOST_FINDINGS = 20;

    private final Analysis analysis;
    private final Usage usage;
    private final int threads;
    private final Map<List<Object>, Loss> losses = new HashMap<>();

    private Losses(Analysis analysis) {
        this.analysis = analysis;
        usage = analysis.usage();
        threads = analysis.threads();
    }

    /** The largest first. */
    static List<Report.Finding> of(Analysis analysis) {
        Losses all = new Losses(analysis);
        if (analysis.trace().isPlainMpi()) {
            all.findInMpiProgram();
        } else {
            all.findImbalance();
            all.findSerialCode();
            all.findLocksAndFiles();
            all.findTraffic();
            all.findBarriers();
        }
        return all.losses.values().stream()
                .map(all::findingOf)
                .filter(finding -> finding.share() >= NOTABLE_SHARE)
                .sorted(Comparator.comparing(Report.Finding::alarm)
                        .thenComparingDouble(Report.Finding::seconds)
                        .reversed())
                .limit(MOST_FINDINGS)
                .toList();
    }

    private Report.Finding findingOf(Loss loss) {
        double ns = Math.min(loss.ns(), (double) analysis.trace().end());
        double share = ns / analysis.trace().end();
        boolean alarm = ns >= ALARMING_NS
                && share >= (LIKE_NOISE.contains(loss.cause()) ? ALARMING_SHARE_OF_IMBALANCE : ALARMING_SHARE);
        return new Report.Finding(
                loss.cause().label,
                alarm,
                ns / 1e9,
                share,
                loss.location(),
                loss.variable(),
                loss.text(),
                loss.cause().advice);
    }

    /** Losses of one cause and group add up. */
    private void add(Object group, Loss loss) {
        losses.merge(List.of(loss.cause(), group), loss, Loss::plus);
    }

    private void add(Loss loss) {
        add(loss.location(), loss);
    }

    private void findImbalance() {
        analysis.meetings().stretches.forEach((location, here) -> {
            double most = here.busiest().getValue();
            Optional<String> variable = mainVariableAt(location);
            add(new Loss(
                    Cause.IMBALANCE,
                    most - here.mean(),
                    location,
                    variable,
                    "Here " + usage.threads.get(here.busiest().getKey()).name() + " computes for " + seconds(most)
                            + ", and the mean thread for " + seconds(here.mean()) + "."));
            if (usage.at(location)
                    .filter(site -> site.held > most - here.mean())
                    .isEmpty()) {
                add(new Loss(
                        Cause.SHIFTING_IMBALANCE,
                        here.slowest - most,
                        location,
                        variable,
                        "The threads take turns at being the slowest here."));
            }
        });
    }

    private void findSerialCode() {
        Map<Location, Double> computing = new HashMap<>();
        usage.samples.forEach((sample, count) -> {
            if (sample.serial()) {
                computing.merge(sample.location(), (double) count, Double::sum);
            }
        });
        double samples =
                computing.values().stream().mapToDouble(Double::doubleValue).sum();
        double sampleNs = Math.min(Ledger.ratio(usage.serialComputed, samples), LONGEST_SAMPLE_NS);
        computing.replaceAll((_, count) -> count * sampleNs);
        findBlocking(usage.serialComputed - (samples + MISSED_SAMPLES) * LONGEST_SAMPLE_NS);
        Map<Location, Tally> fetching = new HashMap<>();
        analysis.ledger().entries.forEach((key, entry) -> {
            if (key.serial()) {
                fetching.computeIfAbsent(key.location(), _ -> new Tally()).add(entry.tally, 1);
            }
        });
        Stream.concat(computing.keySet().stream(), fetching.keySet().stream())
                .distinct()
                .collect(Collectors.groupingBy(this::groupOf))
                .forEach((group, lines) -> {
                    ToDoubleFunction<Location> computed = line -> computing.getOrDefault(line, 0.0);
                    Tally fetched = Tally.sum(lines.stream().map(line -> fetching.getOrDefault(line, new Tally())));
                    Location worst = Collections.max(
                            lines,
                            comparingDouble(line ->
                                    computed.applyAsDouble(line) + fetching.getOrDefault(line, new Tally()).waited));
                    double ns = lines.stream().mapToDouble(computed).sum();
                    Optional<String> variable = costliest(key -> key.serial() && lines.contains(key.location()))
                            .or(() -> mainVariableAt(worst));
                    add(
                            group,
                            new Loss(
                                    Cause.SERIAL,
                                    ns * (threads - 1) / threads + fetched.waited,
                                    worst,
                                    variable,
                                    "One thread computes for " + seconds(ns)
                                            + (fetched.waited > ns / 10
                                                    ? " and spends " + seconds(fetched.waited) + " fetching "
                                                            + bytes(fetched.bytes)
                                                    : "")
                                            + " while the others wait."));
                });
    }

    /** Samples count processor time, so they miss what serial code spends asleep. */
    private void findBlocking(double ns) {
        usage.serialBefore.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .ifPresent(next -> add(new Loss(
                        Cause.BLOCKING,
                        ns * (threads - 1) / threads,
                        next,
                        Optional.empty(),
                        "Serial code" + (next.isKnown() ? ", most of it before this line," : "") + " spends "
                                + seconds(ns) + " without computing, as in waiting for input or the disk.")));
    }

    /** The lines of one serial loop, or else of one function, make one finding. */
    private Object groupOf(Location line) {
        return analysis.program().loopAround(line).<Object>map(loop -> loop).orElse(line.file() + line.function());
    }

    private void findLocksAndFiles() {
        usage.sites.forEach((location, site) -> {
            double waited = site.serialWaited + (site.waited - site.serialWaited) / threads;
            long uses = LongStream.of(site.runs).sum();
            if (site.kind.equals("lock")) {
                Tally traffic = Tally.sum(
                        entriesWhere(key -> !key.serial() && key.location().equals(location))
                                .map(entry -> entry.getValue().tally));
                add(new Loss(
                        Cause.LOCK,
                        waited + traffic.waited / threads,
                        location,
                        costliest(key -> key.location().equals(location)),
                        "The threads take turns here about " + Figures.round((double) uses) + " times"
                                + (traffic.bytes > 0 ? ", and its data follows the lock from rank to rank." : ".")));
            } else if (site.kind.equals("files")) {
                add(new Loss(
                        Cause.FILES,
                        waited,
                        location,
                        Optional.empty(),
                        "The run waits for " + Figures.plural(uses, "call") + " on files."));
            }
        });
    }

    private void findTraffic() {
        TrafficLosses traffic = new TrafficLosses(analysis);
        entriesWhere(key -> !key.serial() && !analysis.isLock(key.location())).forEach(entry -> {
            Loss loss = traffic.of(entry.getKey(), entry.getValue());
            add(List.of(loss.location(), entry.getKey().variable()), loss);
        });
    }

    /** A barrier that carries changes is charged to those. */
    private void findBarriers() {
        Set<Location> carrying = analysis.ledger().entries.entrySet().stream()
                .filter(entry -> entry.getValue().changeBytes > 0)
                .map(entry -> entry.getKey().location())
                .collect(Collectors.toSet());
        analysis.meetings().barrierNs.forEach((location, ns) -> {
            if (!carrying.contains(location)) {
                add(new Loss(
                        Cause.BARRIERS,
                        ns / threads,
                        location,
                        Optional.empty(),
                        "The team meets here "
                                + Figures.plural(analysis.meetings().barriers.getOrDefault(location, 0L), "time")
                                + "."));
            }
        });
    }

    private void findInMpiProgram() {
        Efficiency.Run run = analysis.run();
        int slowest = IntStream.range(0, usage.useful.length)
                .boxed()
                .max(comparingDouble(thread -> usage.useful[thread]))
                .orElse(0);
        Map<Location, Double> excess = new HashMap<>();
        usage.samples.forEach((sample, count) -> excess.merge(
                sample.location(), count * ((sample.thread() == slowest ? 1 : 0) - 1.0 / threads), Double::sum));
        double imbalance = 1e9 * (run.mostUseful() - run.useful() / threads);
        excess.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .ifPresent(line -> add(new Loss(
                        Cause.UNEVEN_RANKS,
                        imbalance,
                        line,
                        mainVariableAt(line),
                        "In all, " + usage.threads.get(slowest).name() + " computes for "
                                + Figures.seconds(run.mostUseful()) + ", and the mean rank for "
                                + Figures.seconds(run.useful() / threads) + ".")));
        double lateness = analysis.meetings().lateness.values().stream()
                .mapToDouble(Double::doubleValue)
                .sum();
        double excessWaiting = usage.sites.entrySet().stream()
                .mapToDouble(site -> Math.max(
                        site.getValue().waited - analysis.meetings().lateness.getOrDefault(site.getKey(), 0.0), 0))
                .sum();
        usage.sites.forEach((location, site) -> {
            double late = analysis.meetings().lateness.getOrDefault(location, 0.0);
            Optional<String> variable = costliest(key -> key.location().equals(location));
            add(new Loss(
                    Cause.LATE_PARTNER,
                    1e9 * (run.ideal() - run.mostUseful()) * Ledger.ratio(late, lateness),
                    location,
                    variable,
                    site.kind + " waits for a rank that is still busy."));
            add(new Loss(
                    Cause.TRANSFER,
                    1e9 * (run.elapsed() - run.ideal()) * Ledger.ratio(Math.max(site.waited - late, 0), excessWaiting),
                    location,
                    variable,
                    "The " + Figures.plural(LongStream.of(site.runs).sum(), "call") + " of " + site.kind
                            + " would be that much faster on an ideal network."));
        });
    }

    private Stream<Map.Entry<Ledger.Key, Ledger.Entry>> entriesWhere(Predicate<Ledger.Key> wanted) {
        return analysis.ledger().entries.entrySet().stream().filter(entry -> wanted.test(entry.getKey()));
    }

    private Optional<String> costliest(Predicate<Ledger.Key> wanted) {
        return entriesWhere(wanted.and(key -> key.variable() != analysis.variables().unknown))
                .filter(entry -> entry.getValue().tally.bytes + entry.getValue().tally.waited > 0)
                .max(comparingDouble(entry -> entry.getValue().tally.waited + entry.getValue().tally.bytes))
                .map(entry -> entry.getKey().variable().name);
    }

    /** The one that the loop writes most of, or else its first array. */
    private Optional<String> mainVariableAt(Location location) {
        return analysis.volumes().entrySet().stream()
                .filter(entry -> entry.getKey().location().equals(location))
                .max(comparingDouble((Map.Entry<Footprints.Key, Footprints.Volume> entry) -> entry.getValue().written)
                        .thenComparingDouble(entry -> entry.getValue().read)
                        .thenComparing(entry -> entry.getKey().variable().name, Comparator.reverseOrder()))
                .map(entry -> entry.getKey().variable().name)
                .or(() -> analysis.program()
                        .loopAround(location)
                        .flatMap(loop -> loop.arrays().stream().max(Comparator.comparing(Explanation.Array::written)))
                        .map(Explanation.Array::name));
    }

    private static String seconds(double ns) {
        return Figures.seconds(ns / 1e9);
    }

    private static String bytes(double count) {
        return Figures.bytes(Math.round(count));
    }
}
