package outgrow.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import outgrow.llvm.Block;
import outgrow.llvm.DebugInfo.Binding;
import outgrow.llvm.Opcode;
import outgrow.llvm.Value;
import outgrow.llvm.Variable;

/** A loop's accesses to arrays, as its {@linkplain Footprint#hintFor hint} sees them, under the source's names. */
public final class Sweep {
    /**
     * {@code predicted} says whether the hint covers it. {@code times} is how often it runs at most, if that is fixed.
     */
    public record Touch(Optional<String> array, boolean writes, Shape shape, boolean predicted, OptionalLong times) {}

    /** A smaller variable takes a page or two, wherever it is used. */
    private static final long SMALL_BYTES = 8192;

    private final SourceNames names;
    private final Loop loop;
    private final Evolution evolution;
    private final boolean parallel;
    private final Map<String, Polynomial> variables = new LinkedHashMap<>();
    private final List<Touch> touches = new ArrayList<>();
    private final List<Value> opaqueCalls = new ArrayList<>();
    private final boolean complete;

    private Sweep(SourceNames names, Loop loop, Evolution evolution, Optional<IterationIndex> index) {
        this.names = names;
        this.loop = loop;
        this.evolution = evolution;
        this.parallel = index.isPresent();
        findVariables(index.map(IterationIndex::arithmeticOfFrontEnd));
        Shapes shapes = new Shapes(names, evolution, List.copyOf(variables.values()), this::isInLoop);
        OptionalLong count = parallel
                ? OptionalLong.empty()
                : new Induction(evolution, loop).countAt(loop.header()).asNumber();
        List<Step> steps = new ArrayList<>();
        complete = Step.walk(evolution, loop, steps::add);
        steps.forEach(step -> visit(step, shapes, count));
    }

    public static Sweep ofWorksharing(SourceNames names, IterationIndex index, Value start) {
        Evolution evolution = Footprint.evolutionBefore(names.program(), new Rigour.Hint(), index.loop(), start);
        index.assumeIn(evolution);
        return new Sweep(names, index.loop(), evolution, Optional.of(index));
    }

    public static Sweep ofSerial(SourceNames names, Loop loop) {
        Program program = names.program();
        Block before = program.flowOf(loop.header().function()).immediateDominatorOf(loop.header());
        Evolution evolution = Footprint.evolutionBefore(program, new Rigour.Hint(), loop, before.terminator());
        return new Sweep(names, loop, evolution, Optional.empty());
    }

    /** Several if loops are collapsed, the outermost first. None if the front end made the loop. */
    public List<String> variables() {
        return List.copyOf(variables.keySet());
    }

    public List<Touch> touches() {
        return touches;
    }

    /** Calls of functions whose code is not at hand. */
    public List<Value> opaqueCalls() {
        return opaqueCalls;
    }

    /** Whether the loop was short enough to look at all of it. */
    public boolean isComplete() {
        return complete;
    }

    private void findVariables(Optional<Set<Value>> ofFrontEnd) {
        Symbol counter = evolution.counterOf(loop);
        // Of a serial loop's variables, the one that it tests comes first.
        for (Binding binding : names.bindingsIn(loop.header().function()).stream()
                .filter(each ->
                        each.isAddress() || each.block().filter(this::isOwn).isPresent())
                .sorted(Comparator.comparing(each -> ofFrontEnd.isEmpty() && !isTested(each.value())))
                .toList()) {
            Optional<Value> assigned = binding.isAddress()
                    ? binding.value().users().stream()
                            .filter(user -> user.opcode() == Opcode.STORE && isOwn(user.block()))
                            .map(store -> store.operand(0))
                            .findFirst()
                    : Optional.of(binding.value());
            assigned.filter(value -> value.isInstruction() && value.type().isInteger())
                    .filter(value -> ofFrontEnd
                            .map(all -> all.contains(value))
                            .orElse(variables.isEmpty() && value.opcode() == Opcode.PHI))
                    .map(value -> evolution.seenFrom(value.block(), value))
                    .filter(polynomial -> polynomial.mentions(counter) && !variables.containsValue(polynomial))
                    .ifPresent(polynomial -> variables.putIfAbsent(binding.name(), polynomial));
        }
    }

    private boolean isTested(Value value) {
        return value.users().stream()
                .anyMatch(user -> user.block().equals(loop.header())
                        && (user.opcode() == Opcode.COMPARE
                                || (user.opcode() == Opcode.SIGN_EXTEND && isTested(user))));
    }

    private boolean isOwn(Block block) {
        return loop.contains(block)
                && evolution.flow().loopsAround(block).getLast().equals(loop);
    }

    private boolean isInLoop(Value value) {
        return value.isInstruction() && loop.contains(value.block());
    }

    private void visit(Step step, Shapes shapes, OptionalLong count) {
        Value instruction = step.instruction();
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.LOAD && !instruction.type().isPointer()) {
            add(step, 0, Use.READ, shapes, count);
        } else if (opcode == Opcode.STORE) {
            if (parallel || !instruction.operand(0).type().isPointer()) { // tables of rows are small beside the rows
                add(step, 1, Use.WRITE, shapes, count);
            }
        } else if (opcode == Opcode.ATOMIC_UPDATE || opcode == Opcode.COMPARE_EXCHANGE) {
            add(step, 0, Use.READ, shapes, count);
            add(step, 0, Use.WRITE, shapes, count);
        } else if (Writes.isBlockWrite(instruction)) {
            add(step, 0, Use.WRITE, shapes, count);
            if (!instruction.calls("llvm.memset")) {
                add(step, 1, Use.READ, shapes, count);
            }
        } else if (instruction.calls("_FortranAAssign")) {
            addSection(step, 0, Use.WRITE, shapes, count);
            addSection(step, 1, Use.READ, shapes, count);
        } else if ((opcode == Opcode.CALL || opcode == Opcode.INVOKE) && !Writes.none(instruction)) {
            opaqueCalls.add(instruction);
        }
    }

    private void addSection(Step step, int descriptor, Use use, Shapes shapes, OptionalLong count) {
        LocalRecord.at(step.evolution(), step.instruction().operand(descriptor))
                .ifPresent(local -> local.stored()
                        .ifPresent(data -> local.section(use, step.spans())
                                .ifPresent(access -> add(access, data, true, shapes, count))));
    }

    private void add(Step step, int operand, Use use, Shapes shapes, OptionalLong count) {
        Operand pointer = new Operand(step.evolution(), step.instruction(), operand);
        Opcode opcode = step.instruction().opcode();
        boolean atomic = opcode == Opcode.ATOMIC_UPDATE || opcode == Opcode.COMPARE_EXCHANGE;
        Access access = atomic
                ? new Access(pointer.polynomial(), Polynomial.ONE, use, step.spans())
                : step.access(names.program(), operand, use);
        add(access, pointer, !atomic, shapes, count);
    }

    private void add(Access access, Operand pointer, boolean inHint, Shapes shapes, OptionalLong count) {
        List<Value> way = pointer.expression(each -> each.value().type().isPointer()).stream()
                .map(Operand::value)
                .filter(value -> value.type().isPointer())
                .toList();
        Value storage = way.stream()
                .filter(value -> value.opcode() != Opcode.ELEMENT_POINTER)
                .filter(value -> !value.isParameter()
                        && !value.callee().filter(callee -> callee.hasBody()).isPresent())
                .findFirst()
                .orElse(pointer.value());
        if (isSmall(storage) || (parallel && isPrivate(storage))) {
            return;
        }
        if (!parallel && variables.isEmpty() && access.size().equals(Polynomial.ONE)) {
            return; // flang's loops over the characters of a string
        }
        shapes.of(access, pointer)
                .filter(shape -> !parallel
                        || shape instanceof Shape.Follows
                        || way.stream().noneMatch(this::isOwnedByThread))
                .ifPresent(shape -> touches.add(new Touch(
                        names.designatorOf(pointer, this::isInLoop).map(Designator::arrayName),
                        access.use() == Use.WRITE,
                        shape,
                        inHint
                                && access.isKnown()
                                && Region.of(access.uncollapsed(_ -> {}), evolution.rigour())
                                        .isPresent(),
                        timesOf(access, count))));
    }

    private static OptionalLong timesOf(Access access, OptionalLong count) {
        Predicate<Span> fixed = span -> span.count().asNumber().isPresent();
        List<Span> inner = access.spans().subList(1, access.spans().size());
        return count.isPresent()
                        && inner.stream().allMatch(fixed)
                        && access.size().asNumber().isPresent()
                ? OptionalLong.of(inner.stream()
                        .mapToLong(span -> span.count().constantTerm())
                        .reduce(count.getAsLong(), (a, b) -> a * b))
                : OptionalLong.empty();
    }

    private boolean isSmall(Value storage) {
        long bytes = storage.opcode() == Opcode.ALLOCA
                ? storage.operand(0).asNumber().orElse(0)
                        * names.program().module().sizeOf(storage.allocatedType())
                : storage.asVariable()
                        .filter(Variable::isDefined)
                        .map(global -> names.program().module().sizeOf(global.type()))
                        .orElse(0L);
        return bytes > 0
                && bytes < SMALL_BYTES
                && !(parallel
                        && storage.isConstant()
                        && !storage.asVariable().orElseThrow().isReadOnly());
    }

    private static boolean isPrivate(Value storage) {
        return storage.opcode() == Opcode.ALLOCA
                || storage.calls("llvm.threadlocal.address")
                || storage.calls("__kmpc_threadprivate")
                || storage.asVariable().filter(Variable::isThreadLocal).isPresent();
    }

    /** Such as a work array that each thread allocates for itself. */
    private boolean isOwnedByThread(Value pointer) {
        return (isPrivate(pointer)
                        && (pointer.opcode() != Opcode.ALLOCA
                                || names.variableOf(pointer).isPresent()))
                || pointer.calls("malloc")
                || pointer.calls("calloc")
                || pointer.calls("_Zn");
    }
}
