package outgrow.compress;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import outgrow.diagnostics.Failure;

/** Compresses a variable's chunks on several threads. The calling one reads and writes, and few are under way at once. */
final class ChunkWriter implements AutoCloseable {
    private record Pending(Slab slab, Arena arena, CompletableFuture<Codec.Compressed> result) {}

    private final Datasets datasets;
    private final Progress progress;
    private final int threads;
    private final ExecutorService pool;

    ChunkWriter(Datasets datasets, Progress progress, int threads) {
        this.datasets = datasets;
        this.progress = progress;
        this.threads = threads;
        this.pool = Executors.newFixedThreadPool(threads);
    }

    @SuppressWarnings("MustBeClosedChecker") // `finish` closes each arena
    void write(Variable source, Codec codec, long[] chunk, Padding padding, Tally tally) {
        long[] shape = source.shape();
        datasets.extend(source, shape);
        Deque<Pending> pending = new ArrayDeque<>();
        for (Slab slab : Slab.covering(shape, chunk)) {
            if (pending.size() > threads) {
                finish(source, pending.removeFirst(), tally);
            }
            Arena arena = Arena.ofShared();
            MemorySegment values = padding.complete(source.read(slab, arena), slab.count, arena);
            pending.add(new Pending(
                    slab, arena, CompletableFuture.supplyAsync(() -> codec.compress(values, chunk, arena), pool)));
        }
        pending.forEach(each -> finish(source, each, tally));
    }

    private void finish(Variable source, Pending pending, Tally tally) {
        try (Arena _ = pending.arena()) {
            Codec.Compressed compressed = pending.result().join();
            datasets.writeChunk(source, pending.slab().start, compressed.bytes());
            tally.add(compressed.largestError(), compressed.seconds());
            progress.advance(pending.slab().elements() * source.elementBytes());
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
