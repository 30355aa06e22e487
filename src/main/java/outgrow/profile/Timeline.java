package outgrow.profile;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import outgrow.profile.trace.Activity;
import outgrow.profile.trace.Strand;
import outgrow.profile.trace.ThreadTrace;
import outgrow.profile.trace.Trace;

/** What the threads did in each slice of the run. Beyond a number of rows, neighbours share one. */
final class Timeline {
    private static final int SLICES = 400;
    private static final int MOST_ROWS = 64;

    private final List<ThreadTrace> threads;
    private final int threadsInARow;
    private final double sliceNs;
    private final double[][][] times;

    Timeline(Trace trace) {
        threads = trace.programThreads();
        threadsInARow = Math.max(Math.ceilDiv(threads.size(), MOST_ROWS), 1);
        sliceNs = (double) trace.end() / SLICES;
        times = new double[Math.ceilDiv(threads.size(), threadsInARow)][Activity.values().length][SLICES];
    }

    @SuppressWarnings("EnumOrdinal") // the report lists them in this order
    void read(Strand record, int thread) {
        if (record.computed + record.waited == 0) {
            return;
        }
        double[][] row = times[thread / threadsInARow];
        long waitStart = record.clock() - record.waited;
        add(row[record.computing().ordinal()], waitStart - record.computed, waitStart);
        add(row[record.waiting.ordinal()], waitStart, record.clock());
    }

    Report.Timeline result() {
        return new Report.Timeline(
                Stream.of(Activity.values()).map(Activity::label).toList(),
                IntStream.range(0, times.length).mapToObj(this::row).toList());
    }

    private void add(double[] slices, long start, long end) {
        for (int slice = (int) (start / sliceNs); start < end && slice < SLICES && slice * sliceNs < end; slice++) {
            slices[slice] += Math.min((double) end, (slice + 1) * sliceNs) - Math.max((double) start, slice * sliceNs);
        }
    }

    private Report.Row row(int number) {
        List<ThreadTrace> members =
                threads.subList(number * threadsInARow, Math.min((number + 1) * threadsInARow, threads.size()));
        List<String> shares = Stream.of(times[number])
                .map(slices -> DoubleStream.of(slices)
                        .mapToObj(time ->
                                Long.toString(Math.clamp(Math.round(9 * time / sliceNs / members.size()), 0, 9)))
                        .collect(Collectors.joining()))
                .map(digits -> digits.matches("0*") ? "" : digits)
                .toList();
        return new Report.Row(
                members.getFirst().name() + (members.size() > 1 ? " and " + (members.size() - 1) + " more" : ""),
                shares);
    }
}
