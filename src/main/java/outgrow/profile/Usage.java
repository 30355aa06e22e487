package outgrow.profile;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import outgrow.profile.trace.Activity;
import outgrow.profile.trace.Kind;
import outgrow.profile.trace.Lines;
import outgrow.profile.trace.Location;
import outgrow.profile.trace.RankTrace;
import outgrow.profile.trace.Strand;
import outgrow.profile.trace.ThreadTrace;
import outgrow.profile.trace.Trace;

/** Where each thread's time and work went. Times are in ns. */
final class Usage {
    enum Counter {
        CYCLES,
        INSTRUCTIONS,
        L1_ACCESSES,
        L1_MISSES,
        L2_ACCESSES,
        L2_MISSES
    }

    /** A loop, a region outside its loops, a lock, or a call. */
    final class Site {
        String kind = "region";
        final double[] computed = new double[threads.size()];
        final long[] runs = new long[threads.size()];
        double waited;
        double serialWaited;
        double held;
        double flops;
        double bytes;
        double loads;
        double stores;
    }

    record Sample(Location location, boolean serial, int thread) {}

    final List<ThreadTrace> threads;
    final Map<Location, Site> sites = new HashMap<>();
    final Map<Sample, Long> samples = new HashMap<>();
    final double[] useful;
    final double[] accesses;
    final long[][] counters;
    final Map<Activity, Double> waits = new EnumMap<>(Activity.class);
    double serialComputed;
    double serialElapsed;
    long samplesInMpi;

    /** Serial code's time, by the loop or region that follows it. */
    final Map<Location, Double> serialBefore = new HashMap<>();

    int largestTeam = 1;
    long regions;
    long gatheredRegions;

    private final Lines lines;
    private final Map<Location, String> callNames = new HashMap<>();

    Usage(Trace trace, Lines lines) {
        this.lines = lines;
        threads = trace.programThreads();
        useful = new double[threads.size()];
        accesses = new double[threads.size()];
        counters = new long[threads.size()][Counter.values().length];
    }

    /** {@code thread} is a place in {@link #threads}. */
    void read(Strand record, int thread) {
        if (record.computed > 0 && record.place != 0) {
            siteAt(record, record.place).computed[thread] += record.computed;
        }
        useful[thread] += record.computed;
        if (record.waited > 0) {
            waits.merge(record.waiting, (double) record.waited, Double::sum);
        }
        if (record.serial) {
            serialComputed += record.computed;
            if (record.computed > 0) {
                serialBefore.merge(lines.of(record, record.site), (double) record.computed, Double::sum);
            }
            serialElapsed += record.computed + (record.kind == Kind.FORK ? 0 : record.waited);
        }
        switch (record.kind) {
            case FORK -> noteFork(record);
            case LOOP -> visit(record, thread, siteAt(record, record.site), "loop");
            case LOCK -> visit(record, thread, siteAt(record, record.site), "lock").held += record.second;
            case CALL ->
                visit(
                        record,
                        thread,
                        siteAt(record, record.site),
                        callNames.getOrDefault(lines.of(record, record.site), "MPI"));
            case FILE_WAIT -> visit(record, thread, siteAt(lines.of(record, record.framesOr(0))), "files");
            case NAME -> {
                if (record.second == 0) {
                    callNames.put(lines.of(record, record.first), record.text());
                }
            }
            case SAMPLE -> noteSample(record, thread);
            case WORK -> {
                Site site = siteAt(record, record.site);
                site.flops += record.first;
                site.bytes += record.second;
            }
            case ACCESSES -> {
                Site site = siteAt(record, record.site);
                site.loads += record.first;
                site.stores += record.second;
                accesses[thread] += record.first + record.second;
            }
            case COUNTER -> counters[thread][record.detail % counters[thread].length] = record.first;
            default -> {}
        }
    }

    Optional<Site> at(Location location) {
        return Optional.ofNullable(sites.get(location));
    }

    @SuppressWarnings("EnumOrdinal") // the trace numbers them in this order
    long count(int threadNumber, Counter counter) {
        return counters[threadNumber][counter.ordinal()];
    }

    long total(Counter counter) {
        return IntStream.range(0, threads.size())
                .mapToLong(number -> count(number, counter))
                .sum();
    }

    private void noteSample(Strand record, int thread) {
        long[] stack = record.framesOr(record.first);
        samples.merge(new Sample(lines.of(record, stack), record.serial, thread), 1L, Long::sum);
        RankTrace rank = record.thread.rank();
        if (rank.plainMpi()
                && rank.images().stream()
                        .anyMatch(image -> image.isMpi() && LongStream.of(stack).anyMatch(image::holds))) {
            samplesInMpi++;
        }
    }

    private void noteFork(Strand record) {
        largestTeam = Math.max(largestTeam, record.count);
        if (record.serial) {
            regions++;
            gatheredRegions += record.detail & 1;
        }
    }

    private Site visit(Strand record, int thread, Site site, String kind) {
        site.kind = site.kind.equals("loop") ? site.kind : kind;
        site.runs[thread] += record.kind == Kind.LOCK || record.kind == Kind.CALL ? record.count : 1;
        site.waited += record.waited;
        site.serialWaited += record.serial ? record.waited : 0;
        return site;
    }

    private Site siteAt(Strand record, long address) {
        return siteAt(lines.of(record, address));
    }

    private Site siteAt(Location location) {
        Site site = sites.get(location); // first, to spare most records a lambda
        return site != null ? site : sites.computeIfAbsent(location, _ -> new Site());
    }
}
