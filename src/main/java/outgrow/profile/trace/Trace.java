package outgrow.profile.trace;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.ObjIntConsumer;
import outgrow.diagnostics.Failure;
import outgrow.report.Figures;

/** The files that one run left in the directory that OUTGROW_TRACE named. */
public final class Trace implements AutoCloseable {
    private final List<RankTrace> ranks = new ArrayList<>();
    private final List<ThreadTrace> threads = new ArrayList<>();
    private final Map<Integer, FileChannel> channels = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private long end;

    private Trace() {}

    public static boolean isIn(Path directory) {
        return Files.exists(directory.resolve("0.trace"));
    }

    /** What a crash has left is enough, if rank 0's header is there. */
    public static Trace open(Path directory) throws IOException {
        Trace trace = new Trace();
        RankTrace first = RankTrace.read(directory.resolve("0.trace"));
        List<Integer> lost = new ArrayList<>();
        for (int number = 0; number < first.ranks(); number++) {
            Optional<RankTrace> rank = rankOf(first, directory, number);
            if (rank.isPresent()) {
                trace.add(rank.get());
            } else {
                lost.add(number);
            }
        }
        if (!lost.isEmpty()) {
            trace.warnings.add(lost.size() + " of the " + first.ranks() + " ranks left no readable trace in "
                    + directory + ", the first being rank " + lost.getFirst() + ". The figures leave them out.");
        }
        trace.findEnd();
        return trace;
    }

    private static Optional<RankTrace> rankOf(RankTrace first, Path directory, int number) {
        try {
            return Optional.of(RankTrace.read(directory.resolve(number + ".trace")))
                    .filter(rank -> rank.run() == first.run() && rank.number() == number);
        } catch (IOException | Failure e) {
            return Optional.empty();
        }
    }

    private void add(RankTrace rank) throws IOException {
        FileChannel channel = FileChannel.open(rank.file());
        channels.put(rank.number(), channel);
        ranks.add(rank);
        threads.addAll(rank.threads(channel));
        if ((channel.size() - rank.headerBytes()) % RankTrace.CHUNK_BYTES != 0) {
            warnings.add(rank.file() + " is cut short. The figures lack its end.");
        }
    }

    private void findEnd() {
        for (ThreadTrace thread : programThreads()) {
            List<Long> lastChunks = thread.chunks()
                    .subList(
                            Math.max(thread.chunks().size() - 2, 0),
                            thread.chunks().size());
            for (Cursor cursor = new Cursor(
                            new ThreadTrace(thread.rank(), 0, lastChunks), channelOf(thread), Long.MAX_VALUE);
                    cursor.next(); ) {
                end = Math.max(end, cursor.time);
            }
        }
        OptionalLong full = ranks.stream()
                .mapToLong(RankTrace::fullAt)
                .filter(time -> time > 0)
                .min();
        end = Math.max(Math.min(end, full.orElse(end)), 1);
        if (full.isPresent()) {
            warnings.add(
                    "The trace was full after " + Figures.seconds(end / 1e9)
                            + ". Only the totals of traffic cover the rest. Raise OUTGROW_TRACE_LIMIT, make room on the disk, or profile a shorter run.");
        } else if (!isComplete()) {
            warnings.add("The run did not finish. The figures cover its first " + Figures.seconds(end / 1e9) + ".");
        }
    }

    private FileChannel channelOf(ThreadTrace thread) {
        return requireNonNull(channels.get(thread.rank().number()));
    }

    public Strand follow(ThreadTrace thread) {
        return new Strand(
                thread,
                channelOf(thread),
                end,
                rankCount() > 1 || threads.stream().anyMatch(other -> other.index() > 0));
    }

    /** Visits all records in order of time, each with its thread's place in {@link #programThreads}, or -1. */
    public void forEachRecord(ObjIntConsumer<Strand> visit) {
        record Head(Strand record, int number) {}
        Queue<Head> heads = new PriorityQueue<>((a, b) -> Long.compare(a.record().time, b.record().time));
        int number = 0;
        for (ThreadTrace thread : threads) {
            Head head = new Head(follow(thread), thread.runsProgram() ? number++ : -1);
            if (head.record().next()) {
                heads.add(head);
            }
        }
        while (!heads.isEmpty()) {
            Head head = heads.remove();
            long othersNext = heads.isEmpty() ? Long.MAX_VALUE : heads.element().record().time;
            boolean more;
            do {
                visit.accept(head.record(), head.number());
                more = head.record().next();
            } while (more && head.record().time <= othersNext);
            if (more) {
                heads.add(head);
            }
        }
    }

    /** Those that could be read. */
    public List<RankTrace> ranks() {
        return ranks;
    }

    public int rankCount() {
        return ranks.getFirst().ranks();
    }

    public List<ThreadTrace> programThreads() {
        return threads.stream().filter(ThreadTrace::runsProgram).toList();
    }

    public boolean isPlainMpi() {
        return ranks.getFirst().plainMpi();
    }

    public boolean isComplete() {
        return ranks.size() == rankCount()
                && ranks.stream().allMatch(rank -> rank.finishedAt() > 0 && rank.fullAt() == 0);
    }

    public int hosts() {
        return (int) ranks.stream().map(RankTrace::host).distinct().count();
    }

    /** In ns. */
    public long end() {
        return end;
    }

    public List<String> warnings() {
        return warnings;
    }

    @Override
    public void close() throws IOException {
        for (FileChannel channel : channels.values()) {
            channel.close();
        }
    }
}
