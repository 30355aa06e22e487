package outgrow.analysis;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import outgrow.llvm.Block;
import outgrow.llvm.Function;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;

/**
 * Gives each loop a constant {@link Work} for an iteration, that of its heaviest path. Short loops with a fixed count are
 * folded into the code around them, and functions with no other loops into their callers. All other loops must be counted
 * as they run.
 */
public final class Workload {
    /** Such a loop is probably unrolled, and a counter in it would keep the one around it from being vectorised. */
    private static final long MOST_FOLDED_ITERATIONS = 16;

    private static final long CACHED_BYTES = 32 << 10;

    private record Path(long weight, Block last, Optional<Path> before) {}

    private final Program program;
    private final Predicate<Function> isProgramsOwn;
    private final Map<Loop, OptionalLong> fixedCounts = new HashMap<>();
    private final Map<Loop, Work> iterations = new HashMap<>();
    private final Map<Function, Work> calls = new HashMap<>();
    private final Map<Block, List<Block>> paths = new HashMap<>();

    /** Calls of functions that are not the program's own count for nothing. */
    public Workload(Program program, Predicate<Function> isProgramsOwn) {
        this.program = program;
        this.isProgramsOwn = isProgramsOwn;
    }

    public List<Loop> countedLoopsOf(Function function) {
        return program.flowOf(function).loops().stream()
                .filter(loop -> fixedCountOf(loop).isEmpty())
                .toList();
    }

    /** Without the counted loops inside it. */
    public Work ofIteration(Loop loop) {
        if (iterations.putIfAbsent(loop, Work.NONE) == null) { // which stands if it calls its own function
            iterations.put(loop, measure(loop.header().function(), Optional.of(loop)));
        }
        return iterations.getOrDefault(loop, Work.NONE);
    }

    /** Without its counted loops. */
    public Work ofCall(Function function) {
        if (calls.putIfAbsent(function, Work.NONE) == null) {
            calls.put(function, measure(function, Optional.empty()));
        }
        return calls.getOrDefault(function, Work.NONE);
    }

    private Work measure(Function function, Optional<Loop> scope) {
        Streams streams = new Streams();
        Evolution evolution = evolutionIn(function, scope);
        List<Span> spans = scope
                .map(loop -> new Span(evolution.counterOf(loop), Polynomial.ZERO, Polynomial.of(Symbol.Bound.LAST)))
                .stream()
                .toList();
        return collect(evolution, heaviestPath(function, scope), scope, spans, streams)
                .plus(streams.work());
    }

    /** Returns all but the accesses, which go to {@code streams}. */
    private Work collect(
            Evolution evolution, List<Block> path, Optional<Loop> scope, List<Span> spans, Streams streams) {
        Work work = Work.NONE;
        for (Block block : path) {
            work = work.plus(foldedLoopAt(block, scope));
            for (Value instruction : ownInstructionsOf(block, scope)) {
                work = work.plus(new Work(flopsOf(instruction), 0, 0, 0));
                addAccesses(new Step(evolution, instruction, spans), streams);
                Optional<Function> callee = foldedCalleeOf(instruction);
                Optional<Evolution> inner = callee.flatMap(_ -> evolution.enter(instruction));
                if (inner.isPresent()) {
                    work = work.plus(collect(
                            inner.get(),
                            heaviestPath(callee.orElseThrow(), Optional.empty()),
                            Optional.empty(),
                            spans,
                            streams));
                }
            }
        }
        return work;
    }

    private void addAccesses(Step step, Streams streams) {
        Value instruction = step.instruction();
        boolean copies = Writes.isBlockWrite(instruction)
                && instruction.operand(2).asNumber().isPresent();
        if (instruction.opcode() == Opcode.LOAD) {
            addAccess(step, 0, Use.READ, streams);
        } else if (instruction.opcode() == Opcode.STORE) {
            addAccess(step, 1, Use.WRITE, streams);
        } else if (copies) {
            addAccess(step, 0, Use.WRITE, streams);
            if (!instruction.calls("llvm.memset")) {
                addAccess(step, 1, Use.READ, streams);
            }
        }
    }

    /** What does not move with the loop will stay in a register. Outside loops, numbers in memory are what counts. */
    private void addAccess(Step step, int operand, Use use, Streams streams) {
        Value instruction = step.instruction();
        Value pointer = instruction.operand(operand);
        Value base = step.evolution().baseOf(pointer);
        Access access = step.access(program, operand, use);
        boolean local = base.opcode() == Opcode.ALLOCA;
        boolean counts;
        if (step.spans().isEmpty()) {
            Value number = instruction.opcode() == Opcode.STORE ? instruction.operand(0) : instruction;
            counts = !local && number.type().isFloating();
        } else if (access.address().isKnown()) {
            counts = Strides.varies(access.address());
        } else {
            counts = !local || isIndexed(pointer);
        }
        if (counts && access.size().asNumber().isPresent()) {
            long bytes = local
                    ? base.operand(0).asNumber().orElse(0) * program.module().sizeOf(base.allocatedType())
                    : base.asVariable()
                            .filter(global -> global.isDefined())
                            .map(global -> program.module().sizeOf(global.type()))
                            .orElse(0L);
            streams.add(access, pointer, base, bytes > 0 && bytes <= CACHED_BYTES);
        }
    }

    private static boolean isIndexed(Value pointer) {
        return pointer.opcode() == Opcode.ELEMENT_POINTER
                && (pointer.operands().stream().skip(1).anyMatch(index -> !index.isConstant())
                        || isIndexed(pointer.operand(0)));
    }

    private static long flopsOf(Value instruction) {
        if (instruction.isFloatingArithmetic()) {
            return instruction.type().lanes();
        }
        String name = instruction
                .callee()
                .filter(PureFunctions::includes)
                .map(Function::name)
                .orElse("");
        if (name.matches("(llvm\\.)?(fmuladd|fma[fl]?)(\\..*)?")) {
            return 2L * instruction.type().lanes();
        }
        return name.matches("(llvm\\.)?(a?(sin|cos|tan)|sqrt|cbrt|exp(?!ect)|log|pow|erf|hypot|fmod).*") ? 1 : 0;
    }

    private Optional<Function> foldedCalleeOf(Value instruction) {
        return instruction
                .callee()
                .filter(callee -> callee.hasBody()
                        && isProgramsOwn.test(callee)
                        && countedLoopsOf(callee).isEmpty());
    }

    private Work foldedLoopAt(Block block, Optional<Loop> scope) {
        List<Loop> around = program.flowOf(block.function()).loopsAround(block);
        if (around.isEmpty() || !around.getLast().header().equals(block) || around.size() != depthOf(scope) + 1) {
            return Work.NONE;
        }
        OptionalLong count = fixedCountOf(around.getLast());
        return count.isPresent() ? ofIteration(around.getLast()).times(count.getAsLong()) : Work.NONE;
    }

    private List<Value> ownInstructionsOf(Block block, Optional<Loop> scope) {
        return program.flowOf(block.function()).loopsAround(block).size() == depthOf(scope)
                ? block.instructions()
                : List.of();
    }

    private int depthOf(Optional<Loop> scope) {
        return scope.map(loop -> program.flowOf(loop.header().function())
                        .loopsAround(loop.header())
                        .size())
                .orElse(0);
    }

    /** From a loop's header to a latch, or from a function's entry to a return. */
    private List<Block> heaviestPath(Function function, Optional<Loop> scope) {
        Block start = scope.map(Loop::header).orElse(function.entry());
        List<Block> known = paths.get(start);
        if (known != null) {
            return known;
        }
        ControlFlow flow = program.flowOf(function);
        Collection<Block> blocks = scope.<Collection<Block>>map(Loop::blocks).orElse(flow.blocks());
        Map<Block, Path> best = new HashMap<>();
        for (Block block : blocks) { // after its predecessors, except those that jump back
            Optional<Path> before = heaviestOf(flow.predecessorsOf(block).stream(), best);
            best.put(block, new Path(before.map(Path::weight).orElse(0L) + weightOf(block, scope), block, before));
        }
        Stream<Block> ends = blocks.stream()
                .filter(block -> scope.map(loop -> loop.latches().contains(block))
                        .orElse(block.terminator().opcode() == Opcode.RETURN));
        List<Block> path = new ArrayList<>();
        for (Optional<Path> step = heaviestOf(ends, best);
                step.isPresent();
                step = step.get().before()) {
            path.add(step.get().last());
        }
        paths.put(start, path.reversed());
        return path.reversed();
    }

    private static Optional<Path> heaviestOf(Stream<Block> ends, Map<Block, Path> best) {
        return ends.flatMap(end -> Optional.ofNullable(best.get(end)).stream())
                .max(Comparator.comparingLong(Path::weight));
    }

    private long weightOf(Block block, Optional<Loop> scope) {
        return foldedLoopAt(block, scope).operations()
                + ownInstructionsOf(block, scope).stream()
                        .mapToLong(each -> each.opcode() == Opcode.LOAD || each.opcode() == Opcode.STORE
                                ? 1
                                : flopsOf(each)
                                        + foldedCalleeOf(each)
                                                .map(callee -> ofCall(callee).operations())
                                                .orElse(0L))
                        .sum();
    }

    private OptionalLong fixedCountOf(Loop loop) {
        OptionalLong known = fixedCounts.get(loop);
        if (known == null) {
            boolean plain = loop.latches().size() == 1
                    && loop.exits().stream()
                                    .filter(block -> block.terminator().opcode() != Opcode.INVOKE)
                                    .count()
                            == 1;
            known = new Induction(evolutionIn(loop.header().function(), Optional.of(loop)), loop)
                    .countAt(loop.latches().iterator().next()).asNumber().stream()
                            .filter(count -> plain && count >= 0 && count <= MOST_FOLDED_ITERATIONS)
                            .findFirst();
            fixedCounts.put(loop, known);
        }
        return known;
    }

    /** Loads are followed outside the loop too, since the rows of a stencil may be looked up there. */
    private Evolution evolutionIn(Function function, Optional<Loop> scope) {
        Predicate<Block> inside =
                block -> scope.filter(loop -> loop.contains(block)).isPresent();
        return new Evolution(program, new Rigour.Hint(), function, value -> switch (value.opcode()) {
            case LOAD -> false;
            case ALLOCA ->
                value.users().stream().noneMatch(user -> user.opcode() == Opcode.STORE && inside.test(user.block()));
            default -> !value.isInstruction() || !inside.test(value.block());
        });
    }
}
