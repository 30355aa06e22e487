package outgrow.machine;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import outgrow.diagnostics.Failure;
import outgrow.driver.Command;
import outgrow.machine.Registers.Precision;
import outgrow.report.Page;

/** What each installed C compiler makes of the {@link CompilerKernel}s. */
final class CompilerBenchmark {
    private static final List<String> NAMES =
            List.of("gcc", "clang", "cc", "icx", "nvc", "armclang", "amdclang", "craycc");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private static final List<String> FLAGS = List.of("-O3", Bench.nativeFlag());

    /** Some addresses collide in a cache, so each sample puts the output this much further on. */
    private static final long SHIFT_BYTES = 37 * 4096 + 320;

    private static final int SHIFTS = 4;

    private final Bench bench;
    private final Command disassembler;
    private boolean stepped = true;

    CompilerBenchmark(Bench bench) {
        this.bench = bench;
        disassembler = bench.tools
                .binaryTool("objdump")
                .orElseThrow(() -> Failure.of("objdump was not found", "Install binutils, or LLVM's tools."));
    }

    List<Machine.Compiler> measure() throws IOException {
        List<Machine.Compiler> compilers = new ArrayList<>();
        Optional<Path> tracer = tracer();
        // Building and tracing are not timed, so they can share the cores.
        List<CompletableFuture<Built>> builds = new ArrayList<>();
        Map<String, Command> installed = installed();
        for (Command compiler : installed.values()) {
            String name = "compiler" + builds.size() + ".so";
            builds.add(CompletableFuture.supplyAsync(
                    () -> build(compiler, name, tracer),
                    task -> Thread.ofPlatform().start(task)));
        }
        CompletableFuture.allOf(builds.toArray(CompletableFuture<?>[]::new))
                .exceptionally(_ -> null)
                .join();
        for (String name : installed.keySet()) {
            try {
                compilers.add(new Machine.Compiler(
                        name,
                        String.join(" ", FLAGS),
                        measure(builds.removeFirst().join())));
            } catch (CompletionException failure) {
                bench.leaveOut(name, requireNonNull(failure.getCause()));
            } catch (Failure failure) {
                bench.leaveOut(name, failure);
            }
        }
        bench.methods.add(
                stepped
                        ? "A kernel's instructions are counted by stepping through it, since no counter tells vector instructions apart on all processors."
                        : "Stepping through a kernel is not allowed here, so each of its instructions counts once, whether it runs or not.");
        return compilers;
    }

    private Optional<Path> tracer() throws IOException {
        return bench.widest().family() == Registers.Family.PORTABLE
                        && !Bench.nativeFlag().startsWith("-march")
                ? Optional.empty()
                : Optional.of(bench.compile(
                        bench.tools.clang(), "tracer", Page.resource(Bench.class, "tracer.c"), List.of("-O1", "-ldl")));
    }

    /** By the first line of their version. Those that are only other names for one count once. */
    private Map<String, Command> installed() throws IOException {
        Map<String, Command> found = new LinkedHashMap<>();
        Set<String> versions = new HashSet<>();
        for (Command compiler : Stream.concat(
                        Stream.of(bench.tools.clang()),
                        NAMES.stream()
                                .flatMap(name -> bench.tools.environment().program(name).stream())
                                .map(Command::of))
                .toList()) {
            Command.Result version = compiler.with("--version").capture(LIMIT);
            String name = version.text().lines().findFirst().orElse("");
            if (version.succeeded() && versions.add(name.replaceFirst("^\\S+ \\(", "("))) {
                found.put(name, compiler);
            }
        }
        return found;
    }

    /** {@code runs} says how often the instruction at an address ran. */
    private record Built(Library library, Map<String, List<Instruction>> code, Map<Long, Long> runs) {}

    private Built build(Command compiler, String name, Optional<Path> tracer) {
        try {
            Path file = bench.compile(
                    compiler.with(FLAGS), name, CompilerKernel.source(bench.widest()), List.of("-shared", "-fPIC"));
            Library library = Library.load(file);
            String listing = disassembler
                    .with("-d", "--no-show-raw-insn", file.toString())
                    .capture(LIMIT)
                    .text();
            return new Built(
                    library,
                    Instruction.parse(listing),
                    tracer.isPresent() ? countRuns(tracer.get(), library) : Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Machine.Kernel> measure(Built built) {
        Map<Long, Long> runs = built.runs();
        stepped &= !runs.isEmpty();
        List<Machine.Kernel> kernels = new ArrayList<>();
        for (CompilerKernel kernel : CompilerKernel.values()) {
            for (Precision precision : kernel.precisions()) {
                Function<Boolean, Machine.Build> build = intrinsics -> {
                    String function = kernel.function(precision, intrinsics);
                    Instruction.Mix mix = Instruction.Mix.of(
                            built.code().getOrDefault(function, List.of()),
                            instruction -> runs.isEmpty() ? 1 : runs.getOrDefault(instruction.address(), 0L),
                            bench.widest().bits());
                    return new Machine.Build(
                            time(built.library().addressOf(function), kernel, precision),
                            mix.vectorShare(),
                            mix.registerBits());
                };
                kernels.add(new Machine.Kernel(kernel.label, precision.word(), build.apply(false), build.apply(true)));
            }
        }
        return kernels;
    }

    /** By address. Empty if the system does not allow it. */
    private static Map<Long, Long> countRuns(Path tracer, Library library) throws IOException {
        List<String> functions = Stream.of(CompilerKernel.values())
                .flatMap(kernel -> kernel.precisions().stream()
                        .flatMap(precision -> Stream.of(
                                kernel.function(precision, false), "1", kernel.function(precision, true), "1")))
                .toList();
        Command.Result result = Command.of(tracer)
                .with(library.file().toString())
                .with(functions)
                .capture(LIMIT);
        return result.text()
                .lines()
                .filter(line -> result.succeeded() && line.matches("\\w+ \\d+ \\d+"))
                .map(line -> line.split(" "))
                .collect(Collectors.toMap(words -> Long.valueOf(words[1]), words -> Long.valueOf(words[2]), Long::sum));
    }

    private Figure time(long function, CompilerKernel kernel, Precision precision) {
        long bytes = (long) CompilerKernel.MOST_ELEMENTS * Double.BYTES;
        try (Bench.Area area = bench.new Area(2 * bytes + SHIFTS * SHIFT_BYTES)) {
            MemorySegment in = area.segment().asSlice(0, bytes);
            MemorySegment out = area.segment().asSlice(bytes);
            in.copyFrom(
                    precision == Precision.SINGLE
                            ? MemorySegment.ofArray(Inputs.FLOATS)
                            : MemorySegment.ofArray(Inputs.DOUBLES));
            Library.Routine repeat = bench.kernels.routine("repeat");
            AtomicInteger samples = new AtomicInteger();
            Figure call = bench.effort.time(times -> {
                long place = out.address() + samples.getAndIncrement() % SHIFTS * SHIFT_BYTES;
                return bench.onCores(1, _ -> repeat.call(function, place, in.address(), kernel.rows(), times));
            });
            repeat.call(function, out.fill((byte) 0).address(), in.address(), kernel.rows(), 1);
            if (!kernel.samples()
                    .allMatch(index -> Math.abs(valueAt(out, index, precision)
                                    - kernel.expected(i -> valueAt(in, i, precision), index))
                            < 1e-5)) {
                throw Failure.of("its code for " + kernel.label + " gives wrong results", "Report that to its makers.");
            }
            return call.scaled(1e9 / kernel.elements());
        }
    }

    private static double valueAt(MemorySegment values, int index, Precision precision) {
        return precision == Precision.SINGLE
                ? values.getAtIndex(JAVA_FLOAT, index)
                : values.getAtIndex(JAVA_DOUBLE, index);
    }

    private static final class Inputs {
        private static final double[] DOUBLES =
                new Random(1).doubles(CompilerKernel.MOST_ELEMENTS, 1, 2).toArray();
        private static final float[] FLOATS = new float[CompilerKernel.MOST_ELEMENTS];

        static {
            for (int i = 0; i < FLOATS.length; i++) {
                FLOATS[i] = (float) DOUBLES[i];
            }
        }
    }
}
