package outgrow.compress;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes a netCDF file anew, with the storage that rules ask for, or with no compression if there are none. */
final class Rewriter {
    private static final int CLASSIC = 1;
    private static final int WIDE_OFFSETS = 2;
    private static final int NETCDF4_CLASSIC = 4;
    private static final int USUAL_DEFLATE_LEVEL = 4;
    private static final long CACHE_BYTES = 256 << 20;
    private static final long FEWEST_BYTES_TO_DEFLATE = 1024;

    /** One with {@code padding} has its chunks stored through HDF5, once netCDF has closed the file. */
    private record Task(
            Variable source,
            Variable copy,
            Optional<Codec> codec,
            boolean isQuantised,
            Optional<Padding> padding,
            Slab chunk,
            Tally tally) {}

    private final NetcdfFile input;
    private final String rules;
    private final boolean portable;
    private final int threads;

    Rewriter(NetcdfFile input, String rules, boolean portable, int threads) {
        this.input = input;
        this.rules = rules;
        this.portable = portable;
        this.threads = threads;
    }

    List<Tally> writeTo(Path path, Path label) {
        int format = input.integer("nc_inq_format", input.id());
        boolean classic = List.of(CLASSIC, WIDE_OFFSETS, NETCDF4_CLASSIC).contains(format);
        int mode = NetcdfFile.NETCDF4 | (classic ? NetcdfFile.CLASSIC_MODEL : 0);
        List<Task> tasks = new ArrayList<>();
        try (Progress progress = new Progress(
                input.variables().stream().mapToLong(Variable::bytes).sum())) {
            try (NetcdfFile output = NetcdfFile.create(input.library(), path, label, mode)) {
                Structure.copy(input, output)
                        .forEach((source, copy) -> tasks.add(define(source, copy, path.resolveSibling("."))));
                output.check("nc_enddef", output.id());
                tasks.stream()
                        .filter(task -> task.padding().isEmpty())
                        .forEach(task -> withCache(task, () -> copy(task, progress)));
            }
            try (Datasets datasets = new Datasets(input.library(), path, label);
                    ChunkWriter writer = new ChunkWriter(datasets, progress, threads)) {
                for (Task task : tasks) {
                    if (task.padding().isPresent()) {
                        withCache(
                                task,
                                () -> writer.write(
                                        task.source(),
                                        task.codec().orElseThrow(),
                                        task.chunk().count,
                                        task.padding().orElseThrow(),
                                        task.tally()));
                    }
                    task.tally().setStoredBytes(datasets.storedBytes(task.source()));
                }
            }
        }
        return tasks.stream().map(Task::tally).toList();
    }

    private Task define(Variable source, Variable copy, Path directory) {
        Plan plan = Plan.of(rules, copy, directory);
        Optional<Codec> codec = plan.codec().map(each -> each.usesRange() ? each.forSpan(each.spanOf(source)) : each);
        long[] chunk = plan.chunkFor(source);
        boolean direct = codec.isPresent() && !portable;
        boolean filterable = chunk.length > 0 && source.isPlain();
        boolean deflated = filterable
                && !rules.isEmpty()
                && !direct
                && !plan.hasFilters()
                && source.bytes() >= FEWEST_BYTES_TO_DEFLATE;
        if (direct
                || deflated
                || (filterable && (plan.hasFilters() || !plan.chunk().isEmpty()))) {
            copy.check("nc_def_var_chunking", 0, chunk);
        }
        if (direct) {
            copy.check("outgrow_tool_define_bounded", codec.orElseThrow().settings());
        } else if (filterable) {
            copy.file()
                    .checkFor(copy.label(), "outgrow_tool_define_others", rules, copy.path(), copy.group(), copy.id());
        }
        if (deflated) {
            copy.check("nc_def_var_deflate", 1, 1, USUAL_DEFLATE_LEVEL);
        }
        return new Task(
                source,
                copy,
                codec,
                plan.isQuantised(),
                direct ? Optional.of(new Padding(copy, chunk)) : Optional.empty(),
                new Slab(new long[chunk.length], chunk),
                new Tally(source));
    }

    /**
     * The input's chunks may lie across many of ours. Classic files have no cache, and for a variable with a dimension's
     * name, setting it makes netCDF read the dimension instead.
     */
    private void withCache(Task task, Runnable reading) {
        Variable source = task.source();
        if (!input.isNetcdf4()
                || input.library().call("nc_inq_dimid", source.group(), source.name(), new int[1]) == 0) {
            reading.run();
            return;
        }
        input.library().call("nc_set_var_chunk_cache_ints", source.group(), source.id(), CACHE_BYTES >> 20, 10_007, 75);
        reading.run();
        input.library().call("nc_set_var_chunk_cache_ints", source.group(), source.id(), 1, 11, 75);
    }

    private static void copy(Task task, Progress progress) {
        Variable source = task.source();
        for (Slab slab : Slab.covering(source.shape(), task.chunk().count)) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment values = source.read(slab, arena);
                long start = System.nanoTime();
                MemorySegment written = task.codec().isPresent()
                        ? arena.allocate(values.byteSize(), Long.BYTES).copyFrom(values)
                        : values;
                task.codec().ifPresent(codec -> codec.round(written, slab.count));
                task.copy().write(slab, written);
                double error = task.codec().isPresent() || task.isQuantised()
                        ? source.element()
                                .orElseThrow()
                                .largestDifference(values, task.copy().read(slab, arena), slab.elements())
                        : 0;
                task.tally().add(error, (System.nanoTime() - start) / 1e9);
                source.release(slab, values);
                progress.advance(values.byteSize());
            }
        }
        long start = System.nanoTime();
        task.copy().file().check("nc_sync", task.copy().file().id()); // which compresses what is still in its cache
        task.tally().add(0, (System.nanoTime() - start) / 1e9);
    }
}
